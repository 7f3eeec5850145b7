// A file of which only the parts that are asked for are read.
#include "symbols/sparse_file.h"

#include <algorithm>

namespace clrscope::symbols {

std::optional<SparseFile> SparseFile::open(const FileView& files, const std::string& path) {
    constexpr uint64_t largest_file = uint64_t{4} << 30;
    auto opened = files.open(path);
    if (!opened) return std::nullopt;
    SparseFile file;
    file.size_ = std::min(opened->size, largest_file);
    file.file_ = std::move(*opened);
    const size_t room = file.size_ + 1;
    file.copy_ = {static_cast<uint8_t*>(reserve_pages(room)), Release{room}};
    if (!file.copy_ || !prepare_pages(file.copy_.get(), room)) return std::nullopt;
    return file;
}

Bytes SparseFile::fetch(Bytes part) {
    if (part.empty()) return part;
    const size_t offset = part.data() - copy_.get();
    file_.read_at(offset, {copy_.get() + offset, part.size()});
    return part;
}

Bytes SparseFile::fetch(uint64_t offset, uint64_t size) { return fetch(part_of(bytes(), offset, size)); }

Bytes part_of(Bytes bytes, uint64_t offset, uint64_t size) {
    const Bytes rest = bytes.subspan(std::min<uint64_t>(offset, bytes.size()));
    return rest.first(std::min<uint64_t>(size, rest.size()));
}

}  // namespace clrscope::symbols
