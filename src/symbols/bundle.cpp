// The list of files inside a single-file app.
#include "symbols/bundle.h"

#include "metadata/cursor.h"
#include "symbols/sparse_file.h"

namespace clrscope::symbols {
namespace {

// The host program has it in its data, after the offset of the list. It starts the SHA-256 of ".net core bundle".
constexpr std::string_view bundle_mark = "\x8b\x12\x02\xb9\x6a\x61\x20\x38\x72\x7b\x93\x02\x14\xd7\xa0\x32";
constexpr size_t largest_host = size_t{24} << 20;
constexpr size_t longest_list = size_t{4} << 20;
constexpr uint32_t bundle_version = 6;  // of .NET 6 to 10

std::string_view take_counted_text(metadata::Cursor& list) {
    uint32_t size = list.u8();
    if (size >= 0x80) size = (size & 0x7f) | uint32_t{list.u8()} << 7;
    return text_of(list.take(size));
}

}  // namespace

std::map<std::string, BundledFile> files_bundled_in(const std::string& executable, const FileView& view) {
    auto file = SparseFile::open(view, executable);
    const Bytes host = file ? file->fetch(0, largest_host) : Bytes();
    const size_t mark = text_of(host).find(bundle_mark, sizeof(uint64_t));
    if (mark == std::string_view::npos) return {};

    metadata::Cursor list(file->fetch(metadata::Cursor(host, mark - sizeof(uint64_t)).number(8), longest_list));
    if (list.u32() != bundle_version) return {};
    list.skip(4);  // the minor version
    uint32_t left = list.u32();
    take_counted_text(list);  // its id
    list.skip(40);            // where its two JSON files are, and its flags

    std::map<std::string, BundledFile> files;
    for (; left != 0 && !list.failed(); --left) {
        const BundledFile entry{list.number(8), list.number(8), list.number(8)};
        list.skip(1);  // its kind
        files.emplace(take_counted_text(list), entry);
    }
    return files;
}

}  // namespace clrscope::symbols
