// Decodes and encodes every body of each assembly that the subject has read, and lists the opcodes.
#include <clrscope/il/codec.h>

#include <cstring>

#include "metadata/pe_image.h"
#include "metadata/tables.h"
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

using metadata::Table;

class TableShapes : public il::CallShapes {
public:
    TableShapes(const metadata::Tables& tables, Token method) : tables_(tables), method_(method) {}

    Result<il::CallShape> own() const override { return of(method_); }
    Result<il::CallShape> of(Token callee) const override {
        const Table table = metadata::table_of(callee.value());
        if (table == Table::method_spec) return of(Token(tables_.token({table, 0}, callee.row())));
        const std::uint8_t column = table == Table::method_def ? 4 : table == Table::member_ref ? 2 : 0;
        return il::call_shape_of(tables_.blob({table, column}, callee.row()).value());
    }

private:
    const metadata::Tables& tables_;
    Token method_;
};

class RoundTripper : public TestProfiler {
    Status initialize(const Runtime&) override {
        for (unsigned code = 0; code <= UINT16_MAX; ++code) {
            const il::OpInfo& info = il::info_of(static_cast<il::Op>(code));
            if (!info.name.empty()) note("opcode", {code, info.name, info.operand, info.flow, info.pops, info.pushes});
        }
        return ok;
    }

    void checkpoint(std::string_view path, Values values) override {
        const Blob file(reinterpret_cast<const std::uint8_t*>(values[0]), values[1]);
        std::span output(reinterpret_cast<std::uint8_t*>(values[2]), values[3]);
        const auto image = metadata::PeImage::parse(file, metadata::Layout::flat).value();
        const auto tables = metadata::Tables::parse(image.metadata().value()).value();
        for (std::uint32_t row = 1; row <= tables.row_count(Table::method_def); ++row) {
            const std::uint32_t rva = tables.number({Table::method_def, 0}, row);
            if (rva == 0 || (tables.number({Table::method_def, 1}, row) & 3) != 0) continue;
            const TableShapes shapes(tables, Token(metadata::token_of(Table::method_def, row)));
            const auto encoded =
                il::decode(image.from(rva)).and_then([&](const il::Body& body) { return il::encode(body, shapes); });
            if (!encoded) note("problem", {path, row, to_string(encoded.problem())});
            const Blob bytes = encoded ? Blob(encoded->bytes) : Blob();
            const std::uint32_t sizes[] = {encoded ? encoded->max_stack : 0U, static_cast<std::uint32_t>(bytes.size())};
            const std::size_t size = sizeof sizes + (bytes.size() + 3) / 4 * 4;
            if (size > output.size()) throw std::length_error("the subject's buffer is full");
            std::memcpy(output.data(), sizes, sizeof sizes);
            std::ranges::copy(bytes, output.begin() + sizeof sizes);
            output = output.subspan(size);
        }
    }
};

TEST_PROFILER(RoundTripper, "il_round_trip");

}  // namespace
}  // namespace clrscope::tests
