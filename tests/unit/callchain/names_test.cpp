// Names are spelled and taken apart as reflection's syntax has it.
#include "callchain/names.h"

#include <gtest/gtest.h>

#include "callchain/exported_names.h"

namespace clrscope::callchain {
namespace {

using Texts = std::vector<std::string>;

profile::Function declared(const std::string& module, const profile::Declaration& declaration) {
    return {.kind = profile::FrameKind::managed, .module = module, .name_space = "N", .declaration = declaration};
}

TEST(Names, ANestedGenericTypeIsTakenApart) {
    const auto name =
        parse_method_name(R"(A.B.ni.exe!N.Base`2+<Get\,Set>d__6[[N.P`1[T], Lib, Version=1.0], X[,]]..cctor)");
    ASSERT_TRUE(name) << name.error().cause;
    EXPECT_EQ(name->assembly, "A.B");
    EXPECT_EQ(name->type.levels, (Texts{"N.Base`2", "<Get,Set>d__6"}));
    EXPECT_EQ(name->method, ".cctor");
    EXPECT_EQ(name->text(), R"(A.B.dll!N.Base`2+<Get\,Set>d__6[[N.P`1[T], Lib],X[,]]..cctor)");
}

TEST(Names, MalformedOnesAreRefused) {
    for (const char* text : {"", "!", "T!", "!M", "A!B!C", "T+!M", "T[!M", "T[A!M", "T[A,]!M", "T]!M", "T,!M", "T\\!M",
                             ".dll!T.M", "A.dll!M", "A.dll!T.", "A.dll!..ctor"}) {
        EXPECT_FALSE(parse_method_name(text)) << text;
    }
}

TEST(Names, DeepArgumentsOverflowNothing) {
    std::string text;
    for (int i = 0; i < 100'000; ++i) text += "T[";
    EXPECT_EQ(parse_type_name(text).error().cause, "the type's name is nested past the limit of 64 levels");
}

TEST(ExportedNames, AnArgumentNamesItsAssemblyWhereCrossgen2WouldNotLook) {
    EXPECT_EQ(exported_names({declared("App", {{"Price"}, "Add"}), declared("App", {{"Own`1"}, "Add", {"N.Price"}}),
                              declared("Lib", {{"Map`3"}, "Add", {"N.Price", "", "?"}}),
                              declared("System.Private.CoreLib", {{"List`1"}, "Add", {"N.Colour"}})}),
              (Texts{"App.dll!N.Price.Add", "App.dll!N.Own`1[N.Price].Add",
                     "Lib.dll!N.Map`3[[N.Price, App],System.__Canon,System.__Canon].Add", "N.List`1[N.Colour]!Add"}));
}

TEST(ExportedNames, ADottedMethodGoesWithoutItsAssemblyAndABangCannotGoAtAll) {
    EXPECT_EQ(exported_names({declared("App", {{"T"}, "I.Run"}), declared("App", {{"T"}, "run!"}),
                              declared("App", {{}, "emitted"})}),
              (Texts{"N.T!I.Run", "", ""}));
}

}  // namespace
}  // namespace clrscope::callchain
