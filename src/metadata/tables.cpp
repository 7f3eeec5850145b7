// The tables and heaps of ECMA-335 metadata, read in place.
#include "metadata/tables.h"

#include <algorithm>

#include "metadata/cursor.h"

namespace clrscope::metadata {
namespace {

// C# and Visual Basic stop at 1,023 bytes.
constexpr size_t longest_name = 16384;
constexpr uint32_t most_rows = 0xffffff;

enum HeapFlag : uint8_t { wide_strings = 0x01, wide_guids = 0x02, wide_blobs = 0x04, extra_word = 0x40 };

std::optional<std::string_view> terminated_text(Bytes bytes, size_t longest) {
    const std::string_view text = text_of(bytes).substr(0, longest + 1);
    const size_t end = text.find('\0');
    if (end == std::string_view::npos) return std::nullopt;
    return text.substr(0, end);
}

const ColumnType& type_of(Column column) { return columns_of(column.table)[column.position]; }

// The first of rows 1 to `count` that is not `before`, or the one past them.
template <class Predicate>
uint32_t first_row_not(uint32_t count, Predicate before) {
    uint32_t low = 1;
    for (uint32_t high = count + 1; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (before(middle)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

}  // namespace

Expected<Tables> Tables::parse(Bytes metadata) {
    Cursor root(metadata);
    if (text_of(root.take(4)) != "BSJB") return damaged("its metadata has no signature");
    root.skip(8);
    root.skip(root.u32());  // the version string
    root.skip(2);

    Tables tables;
    Bytes table_stream;
    bool is_minimal_delta = false;
    for (unsigned count = root.u16(); count > 0; --count) {
        Cursor content(metadata, root.u32());
        const Bytes stream = content.take(root.u32());
        const auto name = terminated_text(root.rest(), 31);
        if (!name || content.failed()) return damaged("a stream lies outside its metadata");
        root.skip((name->size() + 4) & ~size_t{3});
        if (name == "#~" || name == "#-") table_stream = stream;
        if (name == "#Strings") tables.strings_ = stream;
        if (name == "#Blob") tables.blobs_ = stream;
        if (name == "#GUID") tables.guids_ = stream;
        if (name == "#Pdb") tables.pdb_ = stream;
        if (name == "#JTD") is_minimal_delta = true;
    }
    tables.count_rows_in_assembly();
    const auto located = tables.locate_rows(table_stream, is_minimal_delta);
    if (!located) return fail(located.error());
    return tables;
}

Expected<> Tables::locate_rows(Bytes stream, bool all_indexes_are_wide) {
    Cursor cursor(stream, 6);
    const uint8_t heap_flags = cursor.u8();
    cursor.skip(1);
    const uint64_t present = cursor.number(8);
    sorted_ = cursor.number(8);
    for (size_t table = 0; table < 64; ++table) {
        const uint32_t count = (present >> table & 1) != 0 ? cursor.u32() : 0;
        if (count > most_rows) return damaged("a table has more rows than a token can number");
        // Tables from later standards come last, so their sizes need not be known.
        if (table < (pdb_.empty() ? assembly_table_count : table_count)) tables_[table].count = count;
    }
    if ((heap_flags & extra_word) != 0) cursor.skip(4);

    for (size_t table = 0; table < table_count; ++table) {
        Rows& rows = tables_[table];
        size_t position = 0;
        for (const ColumnType& type : columns_of(static_cast<Table>(table))) {
            const bool wide = is_wide(type, heap_flags) || (all_indexes_are_wide && type.kind != ColumnType::Kind::u16);
            rows.size += wide ? 4 : 2;
            rows.offsets[++position] = rows.size;
        }
        rows.bytes = cursor.take(uint64_t{rows.count} * rows.size);
    }
    if (cursor.failed()) return damaged("its metadata tables are missing or cut short");
    return {};
}

void Tables::count_rows_in_assembly() {
    constexpr size_t id_and_entry_point = 24;
    Cursor cursor(pdb_, id_and_entry_point);
    const uint64_t referred_to = cursor.number(8);
    for (size_t table = 0; table < assembly_table_count; ++table) {
        if ((referred_to >> table & 1) != 0) tables_[table].count_in_assembly = cursor.u32();
    }
}

bool Tables::is_wide(const ColumnType& type, uint8_t heap_flags) const {
    const auto overflows = [&](Table table) {
        const auto index = static_cast<size_t>(table);
        return index < table_count &&
               (tables_[index].count | tables_[index].count_in_assembly) >> (16 - type.tag_bits()) != 0;
    };
    switch (type.kind) {
        case ColumnType::Kind::u16: return false;
        case ColumnType::Kind::u32: return true;
        case ColumnType::Kind::string: return (heap_flags & wide_strings) != 0;
        case ColumnType::Kind::guid: return (heap_flags & wide_guids) != 0;
        case ColumnType::Kind::blob: return (heap_flags & wide_blobs) != 0;
        case ColumnType::Kind::index: return std::ranges::any_of(type.targets, overflows);
        case ColumnType::Kind::list: return overflows(type.targets[0]) || overflows(pointer_table_of(type.targets[0]));
    }
    return false;
}

Expected<std::string> Tables::assembly_name() const {
    const Column column = row_count(Table::assembly) != 0 ? columns::assembly_name : columns::module_name;
    const auto name = string(column, 1);
    if (!name || name->empty()) return damaged("it has no name");
    return std::string(*name);
}

Expected<std::string> Tables::mvid() const {
    const uint64_t index = number(columns::module_mvid, 1);
    Cursor heap(guids_, (index - 1) * 16);
    std::string text = heap.guid();
    if (heap.failed()) return damaged("it has no MVID");
    return text;
}

std::string Tables::pdb_id() const {
    Cursor id(pdb_);
    const std::string guid = id.guid();
    const uint32_t stamp = id.u32();
    return id.failed() ? "" : guid + '-' + hex_word(stamp);
}

uint32_t Tables::row_count(Table table) const {
    const auto index = static_cast<size_t>(table);
    return index < table_count ? tables_[index].count : 0;
}

bool Tables::has(Table table, uint32_t token) const {
    return table_of(token) == table && row_of(token) != 0 && row_of(token) <= row_count(table);
}

uint32_t Tables::number(Column column, uint32_t row) const {
    const Rows& rows = tables_[static_cast<size_t>(column.table)];
    if (row == 0 || row > rows.count) return 0;
    const uint8_t offset = rows.offsets[column.position];
    Cursor cell(rows.bytes, uint64_t{row - 1} * rows.size + offset);
    return static_cast<uint32_t>(cell.number(rows.offsets[column.position + 1] - offset));
}

uint32_t Tables::token(Column column, uint32_t row) const {
    const ColumnType& type = type_of(column);
    const uint32_t coded = number(column, row);
    const uint32_t tag = coded & ((1U << type.tag_bits()) - 1);
    const uint32_t target_row = coded >> type.tag_bits();
    return tag < type.targets.size() && target_row <= most_rows ? token_of(type.targets[tag], target_row) : 0;
}

std::optional<std::string_view> Tables::string(Column column, uint32_t row) const {
    return terminated_text(Cursor(strings_, number(column, row)).rest(), longest_name);
}

std::optional<Bytes> Tables::blob_at(uint32_t offset_in_heap) const {
    Cursor heap(blobs_, offset_in_heap);
    const Bytes content = heap.take(heap.compressed());
    if (heap.failed()) return std::nullopt;
    return content;
}

std::vector<uint32_t> Tables::rows_referring_to(Column key, uint32_t target) const {
    const ColumnType& type = type_of(key);
    const auto tag = std::ranges::find(type.targets, table_of(target));
    if (tag == type.targets.end()) return {};
    const uint32_t coded = row_of(target) << type.tag_bits() | static_cast<uint32_t>(tag - type.targets.begin());

    const uint32_t count = row_count(key.table);
    const bool is_sorted = (sorted_ >> static_cast<unsigned>(key.table) & 1) != 0;
    std::vector<uint32_t> found;
    uint32_t row = is_sorted ? first_row_not(count, [&](uint32_t each) { return number(key, each) < coded; }) : 1;
    for (; row <= count; ++row) {
        if (number(key, row) == coded) {
            found.push_back(row);
        } else if (is_sorted) {
            break;
        }
    }
    return found;
}

std::vector<uint32_t> Tables::listed_rows(Column list, uint32_t row) const {
    const Table listed = type_of(list).targets[0];
    const Column pointer{pointer_table_of(listed), 0};
    const bool is_indirect = row_count(pointer.table) != 0;
    uint32_t end = row_count(is_indirect ? pointer.table : listed) + 1;
    if (row < row_count(list.table)) end = std::min(end, number(list, row + 1));
    std::vector<uint32_t> rows;
    for (uint32_t place = number(list, row); place != 0 && place < end; ++place) {
        rows.push_back(is_indirect ? number(pointer, place) : place);
    }
    return rows;
}

uint32_t Tables::row_listing(Column list, uint32_t listed_row) const {
    const Column pointer{pointer_table_of(type_of(list).targets[0]), 0};
    uint32_t place = listed_row;
    if (const uint32_t pointers = row_count(pointer.table); pointers != 0) {
        for (place = 1; place <= pointers && number(pointer, place) != listed_row;) ++place;
        if (place > pointers) return 0;
    }
    // Empty runs start where the next one does, so the owner is the last row that starts at or before the place.
    return first_row_not(row_count(list.table), [&](uint32_t row) { return number(list, row) <= place; }) - 1;
}

}  // namespace clrscope::metadata
