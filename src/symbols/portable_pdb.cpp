// An assembly's portable PDB, from beside it or from inside it.
#include "symbols/portable_pdb.h"

#include <zlib.h>

#include <filesystem>

#include "base/path.h"
#include "metadata/cursor.h"
#include "metadata/pe_image.h"

namespace clrscope::symbols {
namespace {

namespace columns = metadata::columns;

constexpr size_t largest_pdb = size_t{512} << 20;

// The path comes from another process, and could name a pipe or a device.
std::string read_regular_file(const std::string& path) {
    const std::filesystem::path file = path_of(path);
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(file, unknown) || std::filesystem::file_size(file, unknown) > largest_pdb)
        return {};
    return read_file(path).value_or("");
}

std::string embedded_pdb_in(const std::string& assembly) {
    const auto image = metadata::PeImage::parse(bytes_of(assembly), metadata::Layout::flat);
    metadata::Cursor entry(image ? image->embedded_pdb() : Bytes());
    const bool is_marked = text_of(entry.take(4)) == "MPDB";
    const uint32_t size = entry.u32();
    z_stream stream{};
    if (!is_marked || size > largest_pdb || inflateInit2(&stream, -MAX_WBITS) != Z_OK) return {};
    std::string pdb(size, '\0');
    stream.next_in = const_cast<Bytef*>(entry.rest().data());
    stream.avail_in = static_cast<uInt>(entry.rest().size());
    stream.next_out = reinterpret_cast<Bytef*>(pdb.data());
    stream.avail_out = size;
    const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return is_whole ? pdb : "";
}

}  // namespace

std::optional<PortablePdb> PortablePdb::of_assembly(const std::string& path, const std::string& id) {
    if (path.empty() || id.empty()) return std::nullopt;
    if (auto beside = parse(read_regular_file(path_text(path_of(path).replace_extension(".pdb"))), id)) return beside;
    return parse(embedded_pdb_in(read_regular_file(path)), id);
}

std::optional<PortablePdb> PortablePdb::parse(std::string bytes, const std::string& id) {
    auto kept = std::make_unique<std::string>(std::move(bytes));
    const auto tables = metadata::Tables::parse(bytes_of(*kept));
    if (!tables || tables->pdb_id() != id) return std::nullopt;
    return PortablePdb(std::move(kept), *tables);
}

std::map<uint32_t, std::string> PortablePdb::local_names(uint32_t method_token) const {
    constexpr uint32_t hidden = 1;
    const uint32_t after_all = tables_.row_count(metadata::Table::local_variable) + 1;
    std::map<uint32_t, std::string> names;
    for (const uint32_t scope : tables_.rows_referring_to(columns::local_scope_method, method_token)) {
        const uint32_t next = tables_.number(columns::local_scope_variables, scope + 1);
        const uint32_t end = next == 0 ? after_all : std::min(next, after_all);
        for (uint32_t row = tables_.number(columns::local_scope_variables, scope); row < end; ++row) {
            if ((tables_.number(columns::local_variable_flags, row) & hidden) != 0) continue;
            names.emplace(tables_.number(columns::local_variable_number, row),
                          tables_.string(columns::local_variable_name, row).value_or(""));
        }
    }
    return names;
}

}  // namespace clrscope::symbols
