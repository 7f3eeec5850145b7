// The tables and heaps of ECMA-335 metadata, read in place.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "base/file.h"
#include "metadata/schema.h"

namespace clrscope::metadata {

// A view: parsing reads only the headers, and `metadata` must outlive it.
class Tables {
public:
    static Expected<Tables> parse(Bytes metadata);

    // For a module that is not an assembly, the module's name.
    Expected<std::string> assembly_name() const;
    // "01234567-89ab-cdef-0123-456789abcdef"
    Expected<std::string> mvid() const;
    // Of a portable PDB, as PeImage::pdb_id gives it. Empty for an assembly.
    std::string pdb_id() const;

    uint32_t row_count(Table table) const;
    bool has(Table table, uint32_t token) const;

    // Rows count from 1. Every cell of a row that does not exist holds 0.
    uint32_t number(Column column, uint32_t row) const;
    // What an index refers to, which need not exist.
    uint32_t token(Column column, uint32_t row) const;
    // Nothing, if the cell points outside its heap or the name is longer than 16 KB.
    std::optional<std::string_view> string(Column column, uint32_t row) const;
    std::optional<Bytes> blob(Column column, uint32_t row) const { return blob_at(number(column, row)); }
    std::optional<Bytes> blob_at(uint32_t offset_in_heap) const;

    // The rows whose index in `key` refers to `target`. `key` is the column that the table is sorted by, if it is.
    std::vector<uint32_t> rows_referring_to(Column key, uint32_t target) const;
    // The rows in the run that a list cell starts, such as a type's methods.
    std::vector<uint32_t> listed_rows(Column list, uint32_t row) const;
    // The row whose run holds `listed_row`, or 0.
    uint32_t row_listing(Column list, uint32_t listed_row) const;

private:
    struct Rows {
        Bytes bytes;
        uint32_t count = 0;
        uint32_t count_in_assembly = 0;  // a PDB refers to its assembly's rows
        uint8_t size = 0;
        std::array<uint8_t, most_columns + 1> offsets{};
    };

    Expected<> locate_rows(Bytes stream, bool all_indexes_are_wide);
    void count_rows_in_assembly();
    bool is_wide(const ColumnType& type, uint8_t heap_flags) const;

    std::array<Rows, table_count> tables_;
    uint64_t sorted_ = 0;
    Bytes strings_;
    Bytes blobs_;
    Bytes guids_;
    Bytes pdb_;
};

}  // namespace clrscope::metadata
