// Windows's command lines, against the examples in Microsoft's "Parsing C command-line arguments".
#include "base/command_line.h"

#include <gtest/gtest.h>

#include <random>

namespace clrscope {
namespace {

using Words = std::vector<std::string>;

TEST(WindowsCommand, SplitsAsTheCLibraryDoes) {
    EXPECT_EQ(words_of_windows_command(R"(p "a b c" d e)"), (Words{"p", "a b c", "d", "e"}));
    EXPECT_EQ(words_of_windows_command(R"(p "ab\"c" "\\" d)"), (Words{"p", R"(ab"c)", R"(\)", "d"}));
    EXPECT_EQ(words_of_windows_command(R"(p a\\\b d"e f"g h)"), (Words{"p", R"(a\\\b)", "de fg", "h"}));
    EXPECT_EQ(words_of_windows_command(R"(p a\\\"b c d)"), (Words{"p", R"(a\"b)", "c", "d"}));
    EXPECT_EQ(words_of_windows_command(R"(p a\\\\"b c" d e)"), (Words{"p", R"(a\\b c)", "d", "e"}));
    EXPECT_EQ(words_of_windows_command(R"(p a"b"" c d)"), (Words{"p", R"(ab" c d)"}));
    EXPECT_EQ(words_of_windows_command(R"("C:\My apps\"p.exe x)"), (Words{R"(C:\My apps\p.exe)", "x"}));
}

TEST(WindowsCommand, GivesBackAnyWordsThatWereJoined) {
    constexpr std::string_view letters = "a \t\"\\\\&";
    std::mt19937 random(7);
    for (int round = 0; round < 2000; ++round) {
        Words words{"my program"};
        words.resize(1 + random() % 4);
        for (std::string& word : words) {
            for (size_t left = word.empty() ? random() % 6 : 0; left > 0; --left)
                word += letters[random() % letters.size()];
        }
        ASSERT_EQ(words_of_windows_command(windows_command(words)), words);
    }
}

}  // namespace
}  // namespace clrscope
