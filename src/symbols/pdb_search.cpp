// Finds an assembly's portable PDB, beside it or inside it.
#include "symbols/pdb_search.h"

#include <zlib.h>

#include <filesystem>

#include "base/path.h"
#include "metadata/cursor.h"
#include "metadata/pe_image.h"
#include "symbols/sparse_file.h"

namespace clrscope::symbols {
namespace {

using PdbBytes = tl::expected<std::string, PdbProblem>;

PdbBytes inflated(Bytes packed, size_t size) {
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return tl::unexpected(PdbProblem::damaged);
    std::string bytes(size, '\0');
    stream.next_in = const_cast<Bytef*>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_out = static_cast<uInt>(size);
    const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    if (!is_whole) return tl::unexpected(PdbProblem::damaged);
    return bytes;
}

// Most assemblies have none, so `fetch` is asked for no more of them than tells that.
PdbBytes embedded_pdb_in(Bytes assembly, size_t most_bytes, auto fetch) {
    constexpr size_t longest_headers = 4096;
    fetch(part_of(assembly, 0, longest_headers));
    const auto image = metadata::PeImage::parse(assembly, metadata::Layout::flat);
    const auto entries = image ? image->at(image->directory(metadata::Directory::debug)) : std::nullopt;
    if (!entries || entries->size() > longest_headers) return tl::unexpected(PdbProblem::missing);
    fetch(*entries);
    const Bytes stored = image->embedded_pdb();
    if (stored.empty()) return tl::unexpected(PdbProblem::missing);
    if (stored.size() > most_bytes) return tl::unexpected(PdbProblem::too_large);

    metadata::Cursor entry(fetch(stored));
    if (text_of(entry.take(4)) != "MPDB") return tl::unexpected(PdbProblem::damaged);
    const uint32_t size = entry.u32();
    if (size > most_bytes) return tl::unexpected(PdbProblem::too_large);
    return inflated(entry.rest(), size);
}

PdbBytes embedded_pdb_in(SparseFile& file, const BundledFile& place, size_t most_bytes) {
    if (place.compressed_size == 0) {
        return embedded_pdb_in(part_of(file.bytes(), place.offset, place.size), most_bytes,
                               [&](Bytes part) { return file.fetch(part); });
    }
    if (std::max(place.size, place.compressed_size) > most_bytes) return tl::unexpected(PdbProblem::too_large);
    return inflated(file.fetch(place.offset, place.compressed_size), place.size).and_then([&](const auto& assembly) {
        return embedded_pdb_in(bytes_of(assembly), most_bytes, [](Bytes part) { return part; });
    });
}

PdbBytes pdb_in_file(const FileView& files, const std::string& path, size_t most_bytes) {
    constexpr std::string_view windows_mark = "Microsoft C/C++ MSF";
    auto file = SparseFile::open(files, path);
    if (!file) return tl::unexpected(PdbProblem::missing);
    if (text_of(file->fetch(0, windows_mark.size())) == windows_mark) return tl::unexpected(PdbProblem::not_portable);
    if (file->bytes().size() > most_bytes) return tl::unexpected(PdbProblem::too_large);
    return std::string(text_of(file->fetch(file->bytes())));
}

FoundPdb matching_pdb(PdbBytes bytes, const std::string& id, const std::string& file, bool is_embedded) {
    const auto ignored = [&](PdbProblem problem) { return tl::unexpected(IgnoredPdb{problem, file, is_embedded}); };
    if (!bytes) return ignored(bytes.error());
    auto pdb = PortablePdb::parse(std::move(*bytes));
    if (!pdb) return ignored(PdbProblem::damaged);
    if (pdb->id() != id) return ignored(PdbProblem::of_another_build);
    return std::move(*pdb);
}

// One in a single-file app has a bare name for its path, and one that was loaded from bytes has none.
bool has_own_file(const recording::ModuleRecord& assembly) { return file_name_of(assembly.path) != assembly.path; }

std::string bundled_name(const recording::ModuleRecord& assembly) {
    return assembly.path.empty() ? std::string(file_name_of(assembly.name)) + ".dll" : assembly.path;
}

}  // namespace

FoundPdb PdbSearch::find(const recording::ModuleRecord& assembly, size_t most_bytes) {
    // Emitted code has neither a file nor a PDB's id.
    if (!has_own_file(assembly) && (assembly.pdb_id.empty() || executable_.empty()))
        return tl::unexpected(IgnoredPdb{});
    FoundPdb beside = find_beside(assembly, most_bytes);
    if (beside) return beside;
    FoundPdb inside = find_inside(assembly, most_bytes);
    return inside || inside.error().problem != PdbProblem::missing ? std::move(inside) : std::move(beside);
}

FoundPdb PdbSearch::find_beside(const recording::ModuleRecord& assembly, size_t most_bytes) const {
    std::filesystem::path own_file = has_own_file(assembly)
                                         ? path_of(assembly.path)
                                         : path_of(executable_).replace_filename(path_of(bundled_name(assembly)));
    const std::string file = path_text(own_file.replace_extension(".pdb"));
    return matching_pdb(pdb_in_file(files_, file, most_bytes), assembly.pdb_id, file, false);
}

FoundPdb PdbSearch::find_inside(const recording::ModuleRecord& assembly, size_t most_bytes) {
    BundledFile place{0, UINT64_MAX};
    if (!has_own_file(assembly)) {
        if (!bundled_) bundled_ = files_bundled_in(executable_, files_);
        const auto entry = bundled_->find(bundled_name(assembly));
        if (entry == bundled_->end()) return tl::unexpected(IgnoredPdb{});
        place = entry->second;
    }
    const std::string& path = has_own_file(assembly) ? assembly.path : executable_;
    auto file = SparseFile::open(files_, path);
    if (!file) return tl::unexpected(IgnoredPdb{});
    return matching_pdb(embedded_pdb_in(*file, place, most_bytes), assembly.pdb_id, path, true);
}

}  // namespace clrscope::symbols
