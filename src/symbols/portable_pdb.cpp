// Reads the lines and the names of locals in a portable PDB.
#include "symbols/portable_pdb.h"

#include <algorithm>

#include "metadata/cursor.h"

namespace clrscope::symbols {

namespace columns = metadata::columns;

std::vector<SequencePoint> decode_sequence_points(Bytes blob, uint32_t document) {
    metadata::Cursor cursor(blob);
    cursor.compressed();  // the signature of the locals
    SequencePoint point{.document = document != 0 ? document : cursor.compressed()};
    std::vector<SequencePoint> points;
    for (bool is_first = true; !cursor.rest().empty(); is_first = false) {
        const uint32_t il_step = cursor.compressed();
        if (il_step == 0 && !is_first) {
            point.document = cursor.compressed();
            continue;
        }
        if (il_step > UINT32_MAX - point.il_offset) return {};
        point.il_offset += il_step;
        const uint32_t more_lines = cursor.compressed();
        const uint32_t more_columns = cursor.compressed();
        if (more_lines == 0 && more_columns == 0) continue;  // hidden
        point.line = points.empty() ? cursor.compressed() : point.line + cursor.compressed_signed();
        cursor.compressed();  // the column
        points.push_back(point);
    }
    if (cursor.failed()) return {};
    return points;
}

std::optional<PortablePdb> PortablePdb::parse(std::string bytes) {
    auto kept = std::make_unique<std::string>(std::move(bytes));
    const auto tables = metadata::Tables::parse(bytes_of(*kept));
    if (!tables || tables->pdb_id().empty()) return std::nullopt;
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

std::vector<SequencePoint> PortablePdb::sequence_points(uint32_t method_token) const {
    return decode_sequence_points(sequence_points_blob(method_token),
                                  tables_.number(columns::method_document, metadata::row_of(method_token)));
}

size_t PortablePdb::size_of_sequence_points(uint32_t method_token) const {
    return sequence_points_blob(method_token).size();
}

Bytes PortablePdb::sequence_points_blob(uint32_t method_token) const {
    return tables_.blob(columns::method_sequence_points, metadata::row_of(method_token)).value_or(Bytes());
}

// It is a separator, and then the blobs that go between separators.
std::string PortablePdb::document_path(uint32_t document) const {
    constexpr size_t longest_path = 4096;
    metadata::Cursor parts(tables_.blob(columns::document_name, document).value_or(Bytes()));
    const char separator = static_cast<char>(parts.u8());
    if (parts.rest().size() > longest_path) return {};
    std::string path;
    for (bool is_first = true; !parts.rest().empty(); is_first = false) {
        const auto part = tables_.blob_at(parts.compressed());
        if (!part || parts.failed() || path.size() + part->size() > longest_path) return {};
        if (!is_first && separator != 0) path += separator;
        path += text_of(*part);
    }
    return path;
}

}  // namespace clrscope::symbols
