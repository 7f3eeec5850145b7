// What unwinding needs of one loaded DLL or program. It is a copy, so the module may be unloaded at any time.
#include "agent/unwind/windows/native_module.h"

#include <windows.h>
// After windows.h, which it needs.
#include <psapi.h>

#include <algorithm>

#include "base/windows/wide.h"
#include "metadata/pe_image.h"

namespace clrscope::agent {
namespace {

constexpr size_t largest_function_table = size_t{64} << 20;

// Neither call takes a lock of the loader's, as GetModuleFileName does. The thread that holds one may be waiting for
// this one to finish a sample.
std::string path_of_module(Address base) {
    constexpr DWORD longest_path = 32768;
    std::wstring path(longest_path, L'\0');
    const auto module = reinterpret_cast<HMODULE>(base);
    DWORD size = K32GetModuleFileNameExW(GetCurrentProcess(), module, path.data(), longest_path);
    // The loader's list can change while it is read. This path begins with a device, but it ends in the file's name.
    if (size == 0) size = K32GetMappedFileNameW(GetCurrentProcess(), module, path.data(), longest_path);
    std::wstring_view found(path.data(), size);
    if (found.starts_with(L"\\\\?\\") && found.find(L':') == 5) found.remove_prefix(4);
    return utf8_of(found);
}

std::vector<RuntimeFunction> copy_function_table(const OwnMemory& memory, Address table, size_t size) {
    if (size > largest_function_table) return {};
    std::vector<RuntimeFunction> functions(size / sizeof(RuntimeFunction));
    const std::span bytes(reinterpret_cast<uint8_t*>(functions.data()), functions.size() * sizeof(RuntimeFunction));
    for (size_t done = 0; done < bytes.size(); done += page_size) {
        if (!memory.read(table + done, bytes.subspan(done, std::min(page_size, bytes.size() - done)))) return {};
    }
    return functions;
}

}  // namespace

std::optional<NativeModule> NativeModule::read(const OwnMemory& memory, Address base) {
    NativeModule module;
    if (!memory.read(base, module.headers)) return std::nullopt;
    const auto image = metadata::PeImage::parse(module.headers, metadata::Layout::mapped);
    if (!image) return std::nullopt;
    module.extent = {base, base + metadata::image_size(module.headers, metadata::Layout::mapped).value_or(0)};

    const std::string path = path_of_module(base);
    module.record = {.name = std::string(file_name_of(path)), .path = path, .identity = image->build_id()};
    const metadata::RvaRange table = image->directory(metadata::Directory::exceptions);
    module.functions = copy_function_table(memory, base + table.rva, table.size);
    const metadata::RvaRange cli = image->directory(metadata::Directory::cli_header);
    const auto cli_header = cli.size != 0 ? memory.read<IMAGE_COR20_HEADER>(base + cli.rva) : std::nullopt;
    module.is_precompiled = cli_header && cli_header->ManagedNativeHeader.Size != 0;
    return module;
}

bool NativeModule::is_still_loaded(const OwnMemory& memory) const {
    return memory.read<decltype(headers)>(extent.begin) == headers;
}

}  // namespace clrscope::agent
