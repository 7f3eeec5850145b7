// Reads a profiler's DLL, without running any of it.
#include "target/library_file.h"

#include <filesystem>

#include "base/path.h"
#include "base/windows/handle.h"
#include "base/windows/wide.h"
#include "metadata/pe_image.h"

namespace clrscope::target {

Expected<ProfilerFile> read_library_file(const std::string& path) {
    const auto file = read_file(path);
    if (!file) return fail(file.error());
    const auto image = metadata::PeImage::parse(bytes_of(*file), metadata::Layout::flat);
    if (!image)
        return fail(path + " is not a DLL", "Give the profiler's DLL. In CMake, make it with clrscope_add_profiler.");
    if (image->cli_header()) {
        return fail(path + " is a managed assembly, not a native DLL",
                    "Publish a profiler in C# with NativeAOT: dotnet publish -p:PublishAot=true");
    }
    if (image->machine() != IMAGE_FILE_MACHINE_AMD64)
        return fail(path + " is built for another architecture", "Build it for x64.");

    const std::string absolute = path_text(std::filesystem::absolute(path_of(path)).make_preferred());
    const std::unique_ptr<std::remove_pointer_t<HMODULE>, decltype(&FreeLibrary)> mapped(
        LoadLibraryExW(wide_of(absolute).c_str(), nullptr, DONT_RESOLVE_DLL_REFERENCES), FreeLibrary);
    if (!mapped) return fail(path + " is damaged or cut short", "Build it or copy it again.");
    if (!GetProcAddress(mapped.get(), "DllGetClassObject")) return fail(explain_no_entry_point(path));
    const auto declared = class_id_declared_in(bytes_of(*file));
    return ProfilerFile{absolute, declared.value_or(Guid()), declared.has_value()};
}

}  // namespace clrscope::target
