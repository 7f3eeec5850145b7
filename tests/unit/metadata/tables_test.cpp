// Metadata that compilers do not write, laid out by hand from ECMA-335 II.24: unoptimised, unsorted and cyclic.
#include <gmock/gmock.h>

#include <map>

#include "assembly_file.h"
#include "metadata/display_name.h"

namespace clrscope::metadata {
namespace {

// Every row is given as 16-bit words, and no table is marked as sorted.
class HandMadeMetadata {
public:
    uint16_t string(const std::string& text) {
        const auto offset = static_cast<uint16_t>(strings_.size());
        strings_ += text + '\0';
        return offset;
    }

    uint16_t blob(const std::vector<uint8_t>& bytes) {
        const auto offset = static_cast<uint16_t>(blobs_.size());
        blobs_.append(1, static_cast<char>(bytes.size())).append(text_of(bytes));
        return offset;
    }

    void add(Table table, const std::vector<uint16_t>& row) { rows_[table].push_back(row); }
    void add_type(const std::string& name, uint16_t first_method) {
        add(Table::type_def, {0, 0, string(name), 0, 0, 1, first_method});
    }
    void add_method(const std::string& name, const std::vector<uint8_t>& signature, uint16_t first_parameter = 1) {
        add(Table::method_def, {0, 0, 0, 0, string(name), blob(signature), first_parameter});
    }

    Expected<std::string> name_of_method(uint32_t row) const {
        const std::string metadata = bytes();
        const TableNames names(must(Tables::parse(bytes_of(metadata))));
        return describe_method(names, token_of(Table::method_def, row)).map(display_name);
    }

private:
    static std::string little_endian(uint64_t number, size_t size) {
        return {reinterpret_cast<const char*>(&number), size};
    }

    std::string bytes() const {
        uint64_t present = 0;
        std::string counts;
        std::string cells;
        for (const auto& [table, rows] : rows_) {
            present |= uint64_t{1} << static_cast<int>(table);
            counts += little_endian(rows.size(), 4);
            for (const auto& row : rows) {
                for (const uint16_t word : row) cells += little_endian(word, 2);
            }
        }
        const std::string tables =
            little_endian(0, 8) + little_endian(present, 8) + little_endian(0, 8) + counts + cells;
        std::string root = "BSJB" + std::string(14, '\0') + little_endian(3, 2);
        constexpr size_t start_of_streams = 128;
        std::string streams;
        for (const auto& [name, content] :
             std::map<std::string, std::string>{{"#-", tables}, {"#Strings", strings_}, {"#Blob", blobs_}}) {
            root += little_endian(start_of_streams + streams.size(), 4) + little_endian(content.size(), 4);
            root.append(name).append(4 - name.size() % 4, '\0');
            streams += content;
        }
        root.resize(start_of_streams);
        return root + streams;
    }

    std::map<Table, std::vector<std::vector<uint16_t>>> rows_;
    std::string strings_{'\0'};
    std::string blobs_{'\0'};
};

TEST(Tables, ListsGoThroughPointerTablesAndUnsortedTablesAreSearchedWhole) {
    HandMadeMetadata module;
    module.add_type("Cart", 1);
    module.add_type("Empty", 3);
    module.add_type("Line", 3);
    module.add_method("First", {0, 1, 0x01, 0x10, 0x08}, 1);
    module.add_method("Second", {0, 1, 0x01, 0x10, 0x08}, 2);
    module.add_method("AddedLater", {0, 0, 0x01}, 3);
    for (const uint16_t method : {1, 3, 2}) module.add(Table::method_ptr, {method});
    module.add(Table::param, {2, 1, 0});
    module.add(Table::param, {0, 1, 0});
    for (const uint16_t parameter : {2, 1}) module.add(Table::param_ptr, {parameter});
    module.add(Table::nested_class, {3, 1});
    module.add(Table::nested_class, {2, 1});

    EXPECT_EQ(must(module.name_of_method(1)), "Cart.First(ref int)");
    EXPECT_EQ(must(module.name_of_method(2)), "Cart.Line.Second(out int)");
    EXPECT_EQ(must(module.name_of_method(3)), "Cart.AddedLater()");
}

TEST(Tables, ATypeNestedInItselfIsAnError) {
    HandMadeMetadata module;
    module.add_type("Loop", 1);
    module.add_method("Run", {0, 0, 0x01});
    module.add(Table::nested_class, {1, 1});
    EXPECT_THAT(module.name_of_method(1).error().cause, testing::HasSubstr("nested in itself"));
}

TEST(Tables, TypeSpecsThatLoopOrDoubleAtEachStepAreErrors) {
    const auto spec = [](int row) { return static_cast<uint8_t>(row << 2 | 2); };
    HandMadeMetadata module;
    module.add_type("Pair", 1);
    module.add_method("Loop", {0, 1, 0x01, 0x12, spec(1)});
    module.add_method("Huge", {0, 1, 0x01, 0x12, spec(2)});
    module.add_method("Small", {0, 1, 0x01, 0x12, spec(30)});
    module.add(Table::type_spec, {module.blob({0x12, spec(1)})});
    for (int row = 2; row <= 30; ++row) {
        module.add(Table::type_spec, {module.blob({0x15, 0x12, 1 << 2, 2, 0x12, spec(row + 1), 0x12, spec(row + 1)})});
    }
    module.add(Table::type_spec, {module.blob({0x1e, 4})});

    EXPECT_THAT(module.name_of_method(1).error().cause, testing::HasSubstr("made of itself"));
    EXPECT_THAT(module.name_of_method(2).error().cause, testing::HasSubstr("limit of 128 KB"));
    EXPECT_EQ(must(module.name_of_method(3)), "Pair.Small(Pair<!!4, !!4>)");
}

}  // namespace
}  // namespace clrscope::metadata
