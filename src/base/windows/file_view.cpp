// On Windows all processes see the same files.
#include "base/file_view.h"

#include "base/path.h"
#include "base/system_file.h"
#include "base/windows/handle.h"

namespace clrscope {

void RegularFile::read_at(uint64_t offset, std::span<uint8_t> into) const {
    LARGE_INTEGER place{};
    place.QuadPart = static_cast<LONGLONG>(offset);
    if (!SetFilePointerEx(handle_of(descriptor), place, nullptr, FILE_BEGIN)) return;
    while (const size_t count = into.empty() ? 0 : read_some(descriptor, into).value_or(0)) into = into.subspan(count);
}

FileView FileView::under(const std::string& /*folder*/) { return {}; }
FileView FileView::of(Pid /*pid*/) { return {}; }

std::optional<RegularFile> FileView::open(const std::string& path) const {
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(path_of(path), unknown)) return std::nullopt;
    Descriptor file = open_to_read(path);
    LARGE_INTEGER size{};
    if (!file || !GetFileSizeEx(handle_of(file), &size)) return std::nullopt;
    return RegularFile{std::move(file), static_cast<uint64_t>(size.QuadPart)};
}

std::string FileView::path_inside(const std::string& shown) const { return shown; }

}  // namespace clrscope
