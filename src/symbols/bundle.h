// The list of files inside a single-file app.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/file_view.h"

namespace clrscope::symbols {

struct BundledFile {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint64_t compressed_size = 0;  // 0 if it is not compressed
};

// By their paths in the app: "Shop.dll". None if `executable` is another kind of program.
std::map<std::string, BundledFile> files_bundled_in(const std::string& executable, const FileView& view = {});

}  // namespace clrscope::symbols
