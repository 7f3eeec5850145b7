// Signature blobs written out from ECMA-335 II.23.2.
#include "clrscope/signature.h"

#include <gtest/gtest.h>

#include <random>

#include "assembly_file.h"
#include "metadata/cursor.h"
#include "metadata/type_speller.h"

namespace clrscope::metadata {
namespace {

using Written = std::vector<uint8_t>;

TEST(Signature, CompressedNumbersMatchTheStandardsExamples) {
    const std::vector<std::pair<Written, uint32_t>> unsigned_examples{{{0x03}, 3},
                                                                      {{0x7f}, 0x7f},
                                                                      {{0x80, 0x80}, 0x80},
                                                                      {{0xae, 0x57}, 0x2e57},
                                                                      {{0xbf, 0xff}, 0x3fff},
                                                                      {{0xc0, 0, 0x40, 0}, 0x4000},
                                                                      {{0xdf, 0xff, 0xff, 0xff}, 0x1fffffff}};
    for (const auto& [blob, number] : unsigned_examples) EXPECT_EQ(Cursor(blob).compressed(), number);
    const std::vector<std::pair<Written, int32_t>> signed_examples{{{0x06}, 3},
                                                                   {{0x7b}, -3},
                                                                   {{0x80, 0x80}, 64},
                                                                   {{0x01}, -64},
                                                                   {{0xc0, 0, 0x40, 0}, 8192},
                                                                   {{0x80, 0x01}, -8192},
                                                                   {{0xdf, 0xff, 0xff, 0xfe}, 268435455},
                                                                   {{0xc0, 0, 0, 0x01}, -268435456}};
    for (const auto& [blob, number] : signed_examples) EXPECT_EQ(Cursor(blob).compressed_signed(), number);
}

TEST(Signature, AFieldKeepsItsModifiers) {
    const TypeSignature field = parse_field_signature(Written{0x06, 0x1f, 0x49, 0x20, 0x08, 0x08}).value();
    EXPECT_EQ(field.element, ElementType::i4);
    EXPECT_EQ(field.modifiers, (std::vector<CustomModifier>{{Token(0x01000012), true}, {Token(0x02000002), false}}));
}

TEST(Signature, LocalsMayBePinnedReferences) {
    const auto locals = parse_locals_signature(Written{0x07, 2, 0x45, 0x10, 0x05, 0x16}).value();
    ASSERT_EQ(locals.size(), 2U);
    EXPECT_EQ(locals[0].element, ElementType::pinned);
    EXPECT_EQ(locals[0].operands.at(0).element, ElementType::by_ref);
    EXPECT_EQ(locals[0].operands.at(0).operands.at(0).element, ElementType::u1);
    EXPECT_EQ(locals[1].element, ElementType::typed_by_ref);
}

TEST(Signature, AnArrayKeepsItsBounds) {
    const TypeSignature array = parse_type_spec(Written{0x14, 0x08, 3, 1, 5, 2, 0x7b, 0x06}).value();
    EXPECT_EQ(array.shape.rank, 3U);
    EXPECT_EQ(array.shape.sizes, std::vector<uint32_t>{5});
    EXPECT_EQ(array.shape.lower_bounds, (std::vector<int32_t>{-3, 3}));
}

TEST(Signature, ACallWithVariableArgumentsMarksWhereTheyStart) {
    const MethodSignature call = parse_method_signature(Written{0x25, 2, 0x01, 0x0e, 0x41, 0x0d}).value();
    EXPECT_TRUE(call.has_this);
    EXPECT_EQ(call.convention, CallingConvention::variable_arguments);
    EXPECT_EQ(call.sentinel, 1U);
    EXPECT_EQ(call.parameters.at(1).element, ElementType::r8);
}

TEST(Signature, AMethodSpecListsItsArguments) {
    const auto arguments = parse_method_spec(Written{0x0a, 2, 0x0e, 0x1e, 3}).value();
    EXPECT_EQ(arguments.at(0).element, ElementType::string);
    EXPECT_EQ(arguments.at(1).position, 3U);
}

TEST(Signature, MalformedBlobsAreRefused) {
    const Written whole{0x30, 1, 2, 0x01, 0x15, 0x12, 0x49, 1, 0x1e, 0, 0x1b, 0, 0, 0x14, 0x08, 2, 0, 0};
    EXPECT_TRUE(parse_method_signature(whole));
    for (size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(parse_method_signature(Bytes(whole).first(size)));
    EXPECT_FALSE(parse_field_signature(whole));
    EXPECT_FALSE(parse_method_signature(Written{0x06, 0, 0x01}));
    EXPECT_FALSE(parse_locals_signature(Written{0x07, 0xdf, 0xff, 0xff, 0xff, 0x08}));
    EXPECT_FALSE(parse_type_spec(Written{0x17}));
    EXPECT_FALSE(parse_type_spec(Written{0x12, 0x07}));
    EXPECT_FALSE(parse_type_spec(Written{0x15, 0x08, 1, 0x08}));
    EXPECT_FALSE(parse_type_spec(Written{0x14, 0x08, 0, 0, 0}));
    EXPECT_FALSE(parse_type_spec(Written{0x14, 0x08, 33, 0, 0}));
}

TEST(Signature, NestingIsBounded) {
    Written pointers(500000, 0x0f);
    pointers.push_back(0x08);
    EXPECT_FALSE(parse_type_spec(pointers));
    EXPECT_FALSE(parse_type_spec(Bytes(pointers).last(65)));
    EXPECT_TRUE(parse_type_spec(Bytes(pointers).last(64)));
}

TEST(Signature, WhateverParsesIsSpelledOrRefused) {
    const AssemblyFile file(built("Shop.dll"));
    std::mt19937 random(1);
    int spelled = 0;
    for (int round = 0; round < 20000; ++round) {
        Written blob(1 + random() % 24);
        for (uint8_t& byte : blob) byte = random() % 3 == 0 ? random() % 3 : random() % 0x21;
        const auto type = parse_type_spec(blob);
        if (!type) continue;
        const auto text = TypeSpeller(file.names).spell(*type);
        ASSERT_NE(text ? *text : text.error().cause, "");
        if (text) ++spelled;
    }
    EXPECT_GT(spelled, 5000);
}

}  // namespace
}  // namespace clrscope::metadata
