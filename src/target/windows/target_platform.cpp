// Which build of the agent a program on Windows needs.
#include "target/target_platform.h"

#include <filesystem>

#include "base/path.h"
#include "base/windows/handle.h"
#include "base/windows/wide.h"
#include "metadata/pe_image.h"

namespace clrscope::target {
namespace {

// As CreateProcess finds it, but for the tool's own folder.
std::string found_program(const std::string& name) {
    std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
    SearchPathW(nullptr, wide_of(name).c_str(), L".exe", static_cast<DWORD>(path.size()), path.data(), nullptr);
    return utf8_of(path.c_str());
}

// A native program of 32 bits counts only if it is .NET's host, since any other may just start the real one.
bool is_32_bit_dotnet(const std::string& path) {
    constexpr uintmax_t largest = uintmax_t{256} << 20;
    std::error_code missing;
    const std::string file =
        std::filesystem::file_size(path_of(path), missing) > largest ? "" : read_file(path).value_or("");
    const auto image = metadata::PeImage::parse(bytes_of(file), metadata::Layout::flat);
    if (!image || image->is_pe32_plus()) return false;
    if (const auto header = image->cli_header()) {
        // "Prefer 32-bit" sets the second flag too.
        return (header->flags & COMIMAGE_FLAGS_ILONLY) == 0 || (header->flags & COMIMAGE_FLAGS_32BITREQUIRED) != 0;
    }
    return path_of(path).stem() == "dotnet" ||
           std::filesystem::exists(path_of(path).replace_extension(".runtimeconfig.json"), missing);
}

}  // namespace

bool is_32_bit_on_windows(Pid pid) {
    BOOL is_32_bit = FALSE;
    IsWow64Process(handle_of(owning(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid))), &is_32_bit);
    return is_32_bit != FALSE;
}

std::string platform_of(Pid pid) { return is_32_bit_on_windows(pid) ? windows_32_bit : CLRSCOPE_RID; }

std::string platform_of(const std::vector<std::string>& command) {
    return !command.empty() && is_32_bit_dotnet(found_program(command[0])) ? windows_32_bit : CLRSCOPE_RID;
}

}  // namespace clrscope::target
