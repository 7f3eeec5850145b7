// The runtime's debug information is decoded as its own API reports it, and refused when it is not in order.
#include "agent/coreclr/debug_info.h"

#include <gmock/gmock.h>

#include <random>

#include "agent/coreclr/ready_to_run.h"

namespace clrscope::agent {
namespace {

using testing::ElementsAre;

std::vector<uint8_t> bytes_in_hex(std::string_view hex) {
    std::vector<uint8_t> bytes;
    for (size_t at = 0; at < hex.size(); at += 2)
        bytes.push_back(std::stoi(std::string(hex.substr(at, 2)), nullptr, 16));
    bytes.resize(bytes.size() + 8);
    return bytes;
}

class DebugInfoBytes : public testing::Test {
protected:
    static Address address_of(const std::vector<uint8_t>& bytes) { return reinterpret_cast<Address>(bytes.data()); }

    const OwnMemory memory = OwnMemory::open().value();
    // From .NET 8, of a method that inlines two others and was refused a third.
    const std::vector<uint8_t> of_net_8 = bytes_in_hex(
        "02270000003320bf7e10877f0000020060ec0771f80700200068bf7e10877f00000a20894124599024a9572209000321899122d90702");
    const FunctionId compiled{0x7f87107ebf20};
};

TEST_F(DebugInfoBytes, AnInlineTreeIsRead) {
    const auto info = read_jit_debug_info(memory, address_of(of_net_8), 8, compiled);
    ASSERT_TRUE(info);
    EXPECT_THAT(info->tree.methods,
                ElementsAre(Inlinee{compiled, IlBoundary::unmapped}, Inlinee{FunctionId{0x7f87107ec600}, 0},
                            Inlinee{FunctionId{0x7f87107ebf68}, 8, 0, 1}));
    EXPECT_EQ(info->tree.boundaries.size(), 3U);
    ASSERT_EQ(info->boundaries.size(), 3U);
    EXPECT_EQ(info->boundaries.front(), (IlBoundary{0, IlBoundary::prolog}));
    EXPECT_EQ(info->boundaries.back().il_offset, IlBoundary::epilog);
}

TEST_F(DebugInfoBytes, ThatOfAnotherMethodOrVersionIsRefused) {
    EXPECT_FALSE(read_jit_debug_info(memory, address_of(of_net_8), 8, FunctionId{0x1000}));
    EXPECT_FALSE(read_jit_debug_info(memory, address_of(of_net_8), 10, compiled));
    EXPECT_FALSE(read_jit_debug_info(memory, 8, 8, compiled));
}

TEST_F(DebugInfoBytes, Net10PacksBoundariesInBitFields) {
    // Two entries of 2 + 3 + 3 bits: a prolog at 0, and IL offset 4 five bytes on.
    const std::vector<uint8_t> bytes = bytes_in_hex("04220220f6");
    const auto info = read_precompiled_debug_info(memory, address_of(bytes), 10);
    ASSERT_TRUE(info);
    EXPECT_THAT(info->boundaries, ElementsAre(IlBoundary{0, IlBoundary::prolog}, IlBoundary{5, 4}));
}

TEST_F(DebugInfoBytes, NoDamageGivesATreeThatPointsOutsideItself) {
    std::mt19937 random(1);
    size_t accepted = 0;
    for (int round = 0; round < 3000; ++round) {
        std::vector<uint8_t> bytes = of_net_8;
        bytes[5 + random() % (bytes.size() - 5)] = static_cast<uint8_t>(random());
        const auto info = read_jit_debug_info(memory, address_of(bytes), 8, compiled);
        if (!info) continue;
        ++accepted;
        const auto& [methods, boundaries] = info->tree;
        for (const Inlinee& method : methods)
            EXPECT_LT(std::max(method.last_callee, method.earlier_sibling), methods.size());
        for (const IlBoundary& boundary : boundaries) EXPECT_LT(boundary.inlinee, methods.size());
    }
    EXPECT_GT(accepted, 0U);
    EXPECT_LT(accepted, 3000U);
}

TEST_F(DebugInfoBytes, AnImagesIndexFindsAnEntryOrItsTwin) {
    // Twelve elements in one block, whose root has both halves. Element 3 is alone in one, and 9 in the other.
    const std::vector<uint8_t> index = bytes_in_hex("6001261800aa4806");
    EXPECT_EQ(debug_info_of_entry(memory, address_of(index), 3), address_of(index) + 5);
    EXPECT_EQ(debug_info_of_entry(memory, address_of(index), 9), address_of(index) + 4);
    for (const uint32_t absent : {0, 8, 12}) EXPECT_FALSE(debug_info_of_entry(memory, address_of(index), absent));
}

TEST(IlPlace, APrologCountsAsTheFirstStatementAndAnEpilogAsTheLast) {
    const std::vector<IlBoundary> boundaries{
        {0, IlBoundary::prolog},  {4, 7},  {9, 8}, {9, 20}, {12, IlBoundary::epilog}, {15, IlBoundary::unmapped},
        {18, IlBoundary::prolog}, {20, 30}};
    EXPECT_EQ(il_place_at(boundaries, 3), 1U);
    EXPECT_EQ(il_place_at(boundaries, 19), 31U);
    EXPECT_EQ(il_place_at(boundaries, 8), 8U);
    EXPECT_EQ(il_place_at(boundaries, 9), 21U);
    EXPECT_EQ(il_place_at(boundaries, 14), 21U);
    EXPECT_EQ(il_place_at(boundaries, 15), 0U);
    EXPECT_EQ(il_place_at({}, 0), 0U);
}

}  // namespace
}  // namespace clrscope::agent
