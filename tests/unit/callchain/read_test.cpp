// The JSON of a call-chain profile, as tools and people save it.
#include "callchain/read.h"

#include <gmock/gmock.h>

#include "edge_lines.h"

namespace clrscope::callchain {
namespace {

std::string read_back(const std::string& json) { return edge_lines(parse_chains(json, "f")); }

TEST(Read, RepeatedKeysAndCalleesAddUpIn64Bits) {
    EXPECT_EQ(read_back(R"({"a": [["b", "c", "b"], [4000000000, 0, 1]], "d": [[], []], "a": [["b"], [4000000000]]})"),
              "a > b 8000000001\na > c 0\n");
}

TEST(Read, AByteOrderMarkAndCrlfChangeNothing) {
    const std::string json = "{\r\n\"a\": [[\"b\"],\r\n[1]]}\r\n";
    EXPECT_EQ(read_back("\xef\xbb\xbf" + json), "a > b 1\n");
    EXPECT_THAT(read_back(std::string("\xff\xfe{\0}\0", 6)), testing::HasSubstr("is not JSON text"));
}

TEST(Read, AWrongValueIsAnErrorThatNamesItsKey) {
    for (const std::string value :
         {"1", "{}", "[]", R"([["b"]])", R"([["b"], []])", R"([["b"], [1, 2]])", R"([["b"], [1], []])", R"([[1], [1]])",
          R"([[null], [1]])", R"([["b"], ["1"]])", R"([["b"], [-1]])", R"([["b"], [1.5]])", R"([["b"], [true]])",
          R"([["b"], [1e999]])", R"([["b"], [18446744073709551616]])", R"([["b", "b"], [18446744073709551615, 1]])"}) {
        const std::string cause = read_back(R"({"a": [[], []], "bad": )" + value + "}");
        EXPECT_TRUE(cause.starts_with("f, key \"bad\": ")) << value << " gave " << cause;
    }
}

TEST(Read, BrokenJsonIsAnErrorThatNamesThePosition) {
    EXPECT_NE(read_back("{\n\"a\": [[], []],\n }").find("line 3, column 2"), std::string::npos);
    EXPECT_NE(read_back("").find("line 1, column 1"), std::string::npos);
    EXPECT_EQ(read_back(std::string("{}\0{}", 5)), "f is not JSON text: byte 3 is zero");
}

TEST(Read, DeepListsOverflowNothing) { EXPECT_FALSE(parse_chains("{\"a\":" + std::string(1'000'000, '['), "f")); }

}  // namespace
}  // namespace clrscope::callchain
