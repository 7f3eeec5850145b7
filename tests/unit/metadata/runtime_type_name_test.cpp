// The names in a runtime's events, as C# would spell them.
#include "metadata/runtime_type_name.h"

#include <gtest/gtest.h>

namespace clrscope::metadata {
namespace {

TEST(RuntimeTypeName, TellsArraysFromGenericArguments) {
    EXPECT_EQ(respell_runtime_type_name("System.Byte[][,]"), "System.Byte[][,]");
    EXPECT_EQ(respell_runtime_type_name("A.Map`2[System.String,A.List`1[System.Int32[,]]][]"),
              "A.Map<System.String, A.List<System.Int32[,]>>[]");
    EXPECT_EQ(respell_runtime_type_name("Shop.Cart`1+Line[System.Int32]"), "Shop.Cart.Line<System.Int32>");
}

TEST(RuntimeTypeName, LeavesMonosSpellingAndSurvivesACutName) {
    EXPECT_EQ(respell_runtime_type_name("A.List<System.Int32>[]"), "A.List<System.Int32>[]");
    EXPECT_EQ(respell_runtime_type_name("]A`"), "]A");
    EXPECT_EQ(respell_runtime_type_name("A`1["), "A[");
}

}  // namespace
}  // namespace clrscope::metadata
