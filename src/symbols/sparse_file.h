// A file of which only the parts that are asked for are read.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file_view.h"
#include "base/pages.h"

namespace clrscope::symbols {

// A mapping would be as cheap, but kills its reader when a build cuts the file short.
class SparseFile {
public:
    static std::optional<SparseFile> open(const FileView& files, const std::string& path);

    // What has not been fetched is zeros, and takes no memory.
    Bytes bytes() const { return {copy_.get(), size_}; }
    // `part` is of `bytes()`, and is returned.
    Bytes fetch(Bytes part);
    // As much of that as the file has.
    Bytes fetch(uint64_t offset, uint64_t size);

private:
    struct Release {
        size_t size;
        void operator()(uint8_t* memory) const { release_pages(memory, size); }
    };

    RegularFile file_;
    // Not from calloc, which clears, and so touches, all of a block that it uses again.
    std::unique_ptr<uint8_t, Release> copy_;
    size_t size_ = 0;
};

// At most `size` bytes from `offset`.
Bytes part_of(Bytes bytes, uint64_t offset, uint64_t size);

}  // namespace clrscope::symbols
