// Which build of the agent a program on Linux needs, by the ELF headers of its files.
#include "target/target_platform.h"

#include <unistd.h>

#include <optional>

#include "base/linux/proc.h"
#include "symbols/elf_file.h"
#include "target/linux/found_on_path.h"

namespace clrscope::target {
namespace {

// A program names its loader, and a library its C library, within the first segment.
std::optional<std::string> platform_of_file(const std::string& path, const FileView& files = {}) {
    const auto file = symbols::ElfFile::open(path, files);
    const auto segments = file ? file->segments() : std::nullopt;
    if (!segments || segments->loaded.empty()) return std::nullopt;
    const auto names = [&](std::string_view name) { return text_of(segments->loaded[0]).find(name) != name.npos; };
    if (names("libc.so.6")) return "linux-" + file->architecture();
    if (names("/ld-musl-") || names("libc.musl-")) return "linux-musl-" + file->architecture();
    return std::nullopt;
}

std::string platform_of_system() { return platform_of_file("/bin/sh").value_or(CLRSCOPE_RID); }

}  // namespace

bool is_32_bit_on_windows(Pid /*pid*/) { return false; }

// The runtime's own library comes first, as the process's executable may be an emulator.
std::string platform_of(Pid pid) {
    if (pid == 0) return platform_of_system();
    for (const std::string& mapping : split(read_file(proc_path(pid, "maps")).value_or(""), '\n')) {
        if (!mapping.ends_with("/libcoreclr.so")) continue;
        const FileView files = FileView::of(pid);
        if (auto platform = platform_of_file(files.path_inside(mapping.substr(mapping.find('/'))), files))
            return *platform;
        break;
    }
    return platform_of_file(proc_path(pid, "exe")).value_or(platform_of_system());
}

// In `nice dotnet app.dll` or under an emulator, it is the .NET host that counts. A script says nothing.
std::string platform_of(const std::vector<std::string>& command) {
    for (const std::string& word : command) {
        const bool is_host = file_name_of(word) == "dotnet" || access((word + ".dll").c_str(), F_OK) == 0;
        if (auto platform = is_host ? platform_of_file(found_on_path(word)) : std::nullopt) return *platform;
    }
    const auto platform = command.empty() ? std::nullopt : platform_of_file(found_on_path(command[0]));
    return platform.value_or(platform_of_system());
}

}  // namespace clrscope::target
