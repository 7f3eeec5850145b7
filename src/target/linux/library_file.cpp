// Reads a profiler's ELF file, without running any of it.
#include "target/library_file.h"

#include <filesystem>

#include "base/linux/proc.h"
#include "symbols/elf_file.h"
#include "target/linux/mono_module_file.h"

namespace clrscope::target {
namespace {

std::optional<Guid> declared_class_id(const symbols::Segments& segments) {
    for (const Bytes segment : segments.loaded) {
        if (const auto declared = class_id_declared_in(segment)) return declared;
    }
    return std::nullopt;
}

tl::unexpected<Failure> not_a_shared_library(const std::string& path) {
    return fail(
        path + " is not a shared library",
        path.ends_with(".dll")
            ? "Give a .so file for Linux. Publish a profiler in C# with NativeAOT: dotnet publish -p:PublishAot=true"
            : "Give the profiler's .so file. In CMake, make it with clrscope_add_profiler.");
}

}  // namespace

Expected<ProfilerFile> read_library_file(const std::string& path) {
    const auto file = symbols::ElfFile::open(path);
    if (!file || !file->is_shared_object()) return not_a_shared_library(path);
    const auto tool = symbols::ElfFile::open(proc_path(0, "exe"));
    if (tool && file->architecture() != tool->architecture()) {
        return fail(path + " is built for another architecture, " + file->architecture(),
                    "Build it for " + tool->architecture() + ".");
    }
    // The program would die of SIGBUS.
    const auto segments = file->segments();
    if (!segments) return fail(path + " is cut short", "Build it or copy it again.");
    if (file->exports("DllGetClassObject") == false) {
        if (segments->has_interpreter) return not_a_shared_library(path);
        const auto for_mono = mono_module_name(*file, path);
        if (!for_mono) return fail(explain_no_entry_point(path));
        return for_mono->map([&](const std::string& name) {
            return ProfilerFile{.path = std::filesystem::absolute(path), .mono_name = name};
        });
    }

    const auto declared = declared_class_id(*segments);
    // The program may run in another folder. Links are kept, as a library looks for its dependencies beside them.
    return ProfilerFile{std::filesystem::absolute(path), declared.value_or(Guid()), declared.has_value()};
}

}  // namespace clrscope::target
