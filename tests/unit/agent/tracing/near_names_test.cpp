// Suggestions for a GLOB that matches nothing.
#include "agent/tracing/near_names.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace clrscope::agent {
namespace {

using testing::ElementsAre;

std::vector<std::string> near(const std::string& glob, const std::vector<std::string>& names) {
    NearNames nearest(glob);
    for (const std::string& name : names) nearest.offer(name, name.starts_with("Shop."));
    return nearest.names();
}

// By the whole table.
size_t edits_to_be_in(const std::string& piece, const std::string& name) {
    std::vector<size_t> column(piece.size() + 1);
    std::iota(column.begin(), column.end(), 0);
    size_t fewest = piece.size();
    for (const char letter : name) {
        std::vector<size_t> next(column.size());
        for (size_t row = 1; row < column.size(); ++row) {
            next[row] =
                std::min({column[row] + 1, next[row - 1] + 1, column[row - 1] + (piece[row - 1] == letter ? 0 : 1)});
        }
        column = next;
        fewest = std::min(fewest, column.back());
    }
    return fewest;
}

TEST(NearNames, ForgiveCaseSlipsParametersAndAMissingNamespace) {
    for (const char* const glob :
         {"shop.cart.checkout", "Shop.Cart.Chekout", "Cart.Checkout(int)", "*.Cart.Checkuot"}) {
        EXPECT_THAT(near(glob, {"Shop.Stock.Count", "Shop.Cart.Checkout"}), ElementsAre("Shop.Cart.Checkout")) << glob;
    }
    EXPECT_THAT(near("Add", {"List.Add", "Shop.Cart.Add"}), ElementsAre("Shop.Cart.Add", "List.Add"));
}

TEST(NearNames, AreThoseWithinAThirdOfTheLetters) {
    std::mt19937 random(5);
    const auto word = [&](size_t longest) {
        std::string text(1 + random() % longest, 'a');
        for (char& letter : text) letter = static_cast<char>('a' + random() % 3);
        return text;
    };
    for (int round = 0; round < 500; ++round) {
        const std::string piece = word(64), name = word(90);
        EXPECT_EQ(near(piece, {name}).size(), edits_to_be_in(piece, name) <= piece.size() / 3 ? 1 : 0)
            << piece << ' ' << name;
    }
}

}  // namespace
}  // namespace clrscope::agent
