// Text that is safe, fits and reads well.
#include "cli/layout.h"

#include <gtest/gtest.h>

#include "cli/quantities.h"
#include "cli/tree_lines.h"

namespace clrscope::cli {
namespace {

TEST(Harmless, EscapesWhatATerminalWouldObey) {
    EXPECT_EQ(harmless("Größe.名前(int)"), "Größe.名前(int)");
    EXPECT_EQ(harmless("a\x1b[2J\n\x7f"), R"(a\x1b[2J\x0a\x7f)");
    EXPECT_EQ(harmless(std::string("\0\xc2\x9b", 3)), R"(\x00\xc2\x9b)");
    EXPECT_EQ(harmless("\xe2\x80\xae"), R"(\xe2\x80\xae)");
    EXPECT_EQ(harmless("\x9b \xc0\x80 \xed\xa0\x80 \xe5\x90"), R"(\x9b \xc0\x80 \xed\xa0\x80 \xe5\x90)");
}

TEST(Shortened, NeverExceedsItsColumnsWhateverTheCharactersWidths) {
    EXPECT_EQ(columns_of("a名e\u0301"), 4);
    EXPECT_EQ(shortened("abcdefghijklmnop", 10), "abc…klmnop");
    for (size_t columns = 0; columns < 25; ++columns) {
        const std::string text = shortened("名前.a名前e\u0301.名前名前.x名", columns);
        EXPECT_LE(columns_of(text), columns);
        EXPECT_EQ(harmless(text), text);
    }
}

TEST(FittedName, KeepsTheMethodReadable) {
    const std::string name = "Company.Shop.Orders.Cart.Total(Line, decimal)";
    EXPECT_EQ(fitted_name(name, 45), name);
    EXPECT_EQ(fitted_name(name, 44), "Company.Shop.Orders.Cart.Total(…)");
    EXPECT_EQ(fitted_name(name, 22), "Company….Cart.Total(…)");
    EXPECT_EQ(fitted_name("lib!(anonymous namespace)::mark(Object*, int)", 40), "lib!(anonymous namespace)::mark(…)");
}

TEST(ShellQuoted, QuotesOnlyWhatNeedsIt) {
    EXPECT_EQ(shell_command({"dotnet", "a-1.dll", "", "it's $x", "*"}), R"(dotnet a-1.dll '' 'it'\''s $x' '*')");
    EXPECT_EQ(shell_quoted("a'\\\n"), R"($'a\'\\\x0a')");
}

TEST(Quantities, HaveThreeFiguresAndAUnit) {
    EXPECT_EQ(time_text(999), "999 ns");
    EXPECT_EQ(time_text(12'340), "12.3 us");
    EXPECT_EQ(time_text(9'996'000), "10.0 ms");
    EXPECT_EQ(time_text(999'600'000), "1.00 s");
    EXPECT_EQ(time_text(7'200'000'000'000), "7200 s");
    EXPECT_EQ(count_text(1'234'567, "process"), "1,234,567 processes");
    EXPECT_EQ(count_text(1, "sample"), "1 sample");
    EXPECT_EQ(percent_text(3, 8), "37.5%");
    EXPECT_EQ(percent_text(1, 10'000), "<0.1%");
}

TEST(Paragraph, WrapsUnderItsStartOnlyOnATerminal) {
    EXPECT_EQ(paragraph({13}, "one two three four", "note: "), "note: one two\n      three\n      four\n");
    EXPECT_EQ(paragraph({}, "one two three four", "note: "), "note: one two three four\n");
}

TEST(TreeLines, IndentOnlyBranchesWhenEveryCallWouldNotFit) {
    const std::vector<analysis::Node> nodes{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 3}, {0, 0}};
    using Lines = std::vector<std::string>;
    EXPECT_EQ(tree_lines(nodes, 8), (Lines{"", "└ ", "  └ ", "    ├ ", "    │ └ ", "    └ ", ""}));
    EXPECT_EQ(tree_lines(nodes, 6), (Lines{"", "↳ ", "↳ ", "├ ", "│ ↳ ", "└ ", ""}));
}

TEST(TreeLines, StayWithinTheirColumnsHoweverOftenTheTreeBranches) {
    std::vector<analysis::Node> nodes;
    for (uint32_t depth = 0; depth < 50; ++depth) nodes.insert(nodes.end(), 2, {0, depth});
    const auto lines = tree_lines(nodes, 10);
    for (const std::string& line : lines) EXPECT_LE(columns_of(line), 10);
    EXPECT_EQ(lines.back(), "…       └ ");
}

}  // namespace
}  // namespace clrscope::cli
