// Signatures are written as the standard and the compilers write them.
#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <random>
#include <unordered_set>

#include "assembly_file.h"
#include "clrscope/signature.h"

namespace clrscope::metadata {
namespace {

using Encoded = std::vector<uint8_t>;
using Type = TypeSignature;

constexpr TypeRefToken list_ref{0x01000012};
constexpr TypeDefToken point_def{0x02000100};

TEST(SignatureWriter, WritesWhatItsConstructorsBuild) {
    const auto method = [](const MethodSignature& built) { return write_method_signature(built).value(); };
    EXPECT_EQ(method(MethodSignature::static_method(ElementType::void_type, {ElementType::i4})), (Encoded{0, 1, 1, 8}));
    EXPECT_EQ(method(MethodSignature::instance_method(ElementType::string)), (Encoded{0x20, 0, 0x0e}));
    EXPECT_EQ(method(MethodSignature::unmanaged_function(ElementType::i, {Type::ptr(ElementType::u1)})),
              (Encoded{9, 1, 0x18, 0x0f, 5}));
    EXPECT_EQ(write_field_signature(Type::value_type(point_def)).value(), (Encoded{6, 0x11, 0x84, 0}));
    EXPECT_EQ(write_property_signature({true, Type::var(1), {ElementType::i4}}).value(),
              (Encoded{0x28, 1, 0x13, 1, 8}));
    EXPECT_EQ(
        write_locals_signature({Type::pinned(Type::by_ref(ElementType::u1)), Type::sz_array(Type::mvar(0))}).value(),
        (Encoded{7, 2, 0x45, 0x10, 5, 0x1d, 0x1e, 0}));
    EXPECT_EQ(
        write_type_spec(Type::generic_inst(Type::class_type(list_ref), {Type::array(ElementType::r8, 2)})).value(),
        (Encoded{0x15, 0x12, 0x49, 1, 0x14, 0x0d, 2, 0, 2, 0, 0}));
    EXPECT_EQ(write_method_spec({Type::fn_ptr(MethodSignature::static_method(ElementType::boolean))}).value(),
              (Encoded{0x0a, 1, 0x1b, 0, 0, 2}));
}

TEST(SignatureWriter, WritesLowerBoundsAsInTheStandardsExamples) {
    Type array = Type::array(ElementType::i4, 8);
    array.shape.lower_bounds = {3, -3, 64, -64, 8192, -8192, 268435455, -268435456};
    EXPECT_EQ(hex_of(write_type_spec(array).value()), "1408080008067b808001c00040008001dffffffec0000001");
}

TEST(SignatureWriter, RefusesATreeThatNoBlobStandsFor) {
    Type deep = ElementType::i4;
    for (int level = 0; level < 64; ++level) deep = Type::ptr(deep);
    Type far_bound = Type::array(ElementType::i4, 1);
    far_bound.shape.lower_bounds = {1 << 28};
    MethodSignature late_sentinel = MethodSignature::static_method(ElementType::i4, {ElementType::i4});
    late_sentinel.sentinel = 1;
    const std::vector<Type> wrong{ElementType::end,
                                  ElementType::ptr,
                                  ElementType::class_type,
                                  ElementType::fn_ptr,
                                  ElementType::generic_inst,
                                  ElementType::sentinel,
                                  ElementType{0x108},
                                  deep,
                                  far_bound,
                                  Type::var(1 << 29),
                                  Type::class_type(MethodDefToken{0x06000001}),
                                  Type::array(ElementType::i4, 0),
                                  Type::array(ElementType::i4, ~0U),
                                  Type::generic_inst(ElementType::i4, {ElementType::i4}),
                                  Type::generic_inst(Type::class_type(list_ref), {}),
                                  Type::fn_ptr(late_sentinel)};
    for (const Type& type : wrong) {
        EXPECT_EQ(write_type_spec(type).error(), HResult::bad_signature) << &type - wrong.data();
        // Nor may it take its neighbour for the operand that it lacks.
        EXPECT_EQ(write_locals_signature({type, ElementType::i4}).error(), HResult::bad_signature);
    }
    EXPECT_TRUE(write_type_spec(deep.operands[0]));
}

Result<Encoded> written_back(Blob blob) {
    return signature_kind_of(blob).and_then([&](SignatureKind kind) {
        switch (kind) {
            case SignatureKind::method: return parse_method_signature(blob).and_then(write_method_signature);
            case SignatureKind::field: return parse_field_signature(blob).and_then(write_field_signature);
            case SignatureKind::property: return parse_property_signature(blob).and_then(write_property_signature);
            case SignatureKind::locals: return parse_locals_signature(blob).and_then(write_locals_signature);
            default: return parse_method_spec(blob).and_then(write_method_spec);
        }
    });
}

TEST(SignatureWriter, EverySignatureOfTheSharedFrameworkComesBackByteForByte) {
    constexpr std::array<Column, 7> signatures{{{Table::method_def, 4},
                                                {Table::field, 2},
                                                {Table::property, 2},
                                                {Table::member_ref, 2},
                                                {Table::stand_alone_sig, 0},
                                                {Table::type_spec, 0},
                                                {Table::method_spec, 1}}};
    std::map<Table, int> counts;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(DOTNET_SDK "/../../shared")) {
        if (entry.path().extension() != ".dll") continue;
        const AssemblyFile file(entry.path());
        const Tables& tables = file.names.tables();
        for (const Column column : signatures) {
            std::unordered_set<const uint8_t*> seen;
            for (uint32_t row = 1; row <= tables.row_count(column.table); ++row) {
                const Blob blob = tables.blob(column, row).value();
                if (!seen.insert(blob.data()).second) continue;
                const auto again = column.table == Table::type_spec ? parse_type_spec(blob).and_then(write_type_spec)
                                                                    : written_back(blob);
                ASSERT_TRUE(again && std::ranges::equal(*again, blob)) << entry.path() << ' ' << hex_of(blob);
                ++counts[column.table];
            }
        }
    }
    int total = 0;
    for (const Column column : signatures) {
        EXPECT_GT(counts[column.table], 2000);
        total += counts[column.table];
    }
    RecordProperty("signatures", total);
}

class RandomSignatures {
public:
    uint32_t below(uint32_t limit) { return random_() % limit; }

    MethodSignature method(int depth = 0) {
        MethodSignature made{static_cast<CallingConvention>(below(6)),
                             below(2) == 0,
                             below(8) == 0,
                             number(29),
                             type(depth),
                             types(below(4), depth)};
        if (!made.parameters.empty() && below(4) == 0) made.sentinel = below(made.parameters.size());
        return made;
    }

    std::vector<Type> types(uint32_t count, int depth = 0) {
        std::vector<Type> made(count);
        for (Type& each : made) each = type(depth);
        return made;
    }

    Type type(int depth = 0) {
        Type made = unmodified_type(depth + 1);
        while (below(8) == 0) made.modifiers.push_back({token(), below(2) == 0});
        return made;
    }

private:
    // As often of one width as of another.
    uint32_t number(uint32_t bits) { return below(1U << below(bits + 1)); }
    Token token() { return Token(std::array{0x01000000U, 0x02000000U, 0x1b000000U}[below(3)] | number(24)); }

    Type unmodified_type(int depth) {
        Type made;
        switch (below(depth > 4 ? 4 : 10)) {
            case 0: return static_cast<ElementType>(1 + below(14));
            case 1: return below(2) == 0 ? Type::class_type(token()) : Type::value_type(token());
            case 2: return below(2) == 0 ? Type::var(number(29)) : Type::mvar(number(29));
            case 3:
                made.element = ElementType::internal;
                made.class_id = static_cast<ClassId>(Address{number(31)} * number(31));
                return made;
            case 4: return below(2) == 0 ? Type::ptr(type(depth)) : Type::by_ref(type(depth));
            case 5: return below(2) == 0 ? Type::sz_array(type(depth)) : Type::pinned(type(depth));
            case 6: return Type::fn_ptr(method(depth));
            case 7:
                made.operands = types(1, depth);
                made = Type::array(made.operands[0], 1 + below(4));
                made.shape.sizes.resize(below(made.shape.rank + 1));
                for (uint32_t& size : made.shape.sizes) size = number(29);
                for (int32_t& bound : made.shape.lower_bounds) {
                    bound = static_cast<int32_t>(number(28));
                    if (below(2) == 0) bound = ~bound;
                }
                return made;
            default: made = Type::class_type(token()); return Type::generic_inst(made, types(1 + below(3), depth));
        }
    }

    std::mt19937 random_{1};
};

Encoded random_blob(RandomSignatures& random, int round) {
    switch (round % 5) {
        case 0: return write_method_signature(random.method()).value();
        case 1: return write_field_signature(random.type()).value();
        case 2:
            return write_property_signature({random.below(2) == 0, random.type(), random.types(random.below(3))})
                .value();
        case 3: return write_locals_signature(random.types(random.below(5))).value();
        default: return write_method_spec(random.types(1 + random.below(3))).value();
    }
}

TEST(SignatureWriter, RandomTreesComeBackAndNoPrefixOfThemParses) {
    RandomSignatures random;
    for (int round = 0; round < 1500; ++round) {
        const Encoded blob = random_blob(random, round);
        ASSERT_EQ(written_back(blob).value(), blob);
        const Encoded prefix(blob.begin(), blob.begin() + random.below(blob.size()));
        ASSERT_EQ(written_back(prefix).error(), HResult::bad_signature) << hex_of(blob);
    }
}

TEST(SignatureWriter, ADamagedBlobIsRefusedOrWrittenNoLonger) {
    RandomSignatures random;
    int refused = 0;
    for (int round = 0; round < 3000; ++round) {
        Encoded blob = random_blob(random, round - round % 5);
        const uint32_t place = random.below(blob.size());
        blob[place] = static_cast<uint8_t>(random.below(round % 2 == 0 ? 0x22 : 0x100));
        const auto parsed = parse_method_signature(blob);
        if (parsed) {
            ASSERT_LE(write_method_signature(*parsed).value().size(), blob.size()) << hex_of(blob);
        } else {
            ASSERT_EQ(parsed.error(), HResult::bad_signature);
            ++refused;
        }
    }
    EXPECT_GT(refused, 500);
    EXPECT_LT(refused, 2500);
}

}  // namespace
}  // namespace clrscope::metadata
