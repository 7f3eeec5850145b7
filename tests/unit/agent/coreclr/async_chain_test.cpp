// The walk over awaiters on a heap made by hand, and the bounds on waiting for one.
#include "agent/coreclr/async_chain.h"

#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <vector>

#include "agent/coreclr/async_patience.h"

namespace clrscope::agent {
namespace {

class AwaitWalkTest : public testing::Test {
protected:
    static constexpr uint32_t link_field = 24;

    Address make(Address type, Address next = 0) {
        last_ += 0x1000;
        words_[last_] = type;
        words_[last_ + link_field] = next;
        return last_;
    }

    Address class_under(Address base) {
        const Address type = make(0);
        words_[type + AwaitLayout::base_class] = base;
        return type;
    }

    Address list_of(const std::vector<Address>& items) {
        const Address array = make(class_under(0));
        words_[array + AwaitLayout::array_length] = items.size();
        for (size_t at = 0; at < items.size(); ++at) words_[array + AwaitLayout::array_items + 8 * at] = items[at];
        return make(list_, array);
    }

    std::vector<Address> classes_from(Address object, AwaitChain::End end) {
        const AwaitLink wrapper{delegate_, link_field};
        const AwaitLayout layout{{task_, link_field}, {list_, link_field}, {wrapper, wrapper, wrapper, wrapper}};
        AwaitChain chain{};
        AwaitWalk(layout, *sources_, [&](Address at) { return words_[at]; }).follow(object, chain);
        EXPECT_EQ(chain.end, end);
        return {chain.classes.begin(), chain.classes.begin() + chain.length};
    }

    std::map<Address, Address> words_;
    Address last_ = 0x7fff'0000'0000;
    const Address task_ = class_under(0), list_ = class_under(0), delegate_ = class_under(0);
    const Address inner_ = class_under(class_under(task_)), outer_ = class_under(task_), other_ = class_under(0);
    const std::unique_ptr<SourcePaths> sources_ = std::make_unique<SourcePaths>();
};

TEST_F(AwaitWalkTest, PassesOverHolesAndBlockedThreadsInAList) {
    const Address awaiters = list_of({make(other_), 0, make(class_under(delegate_), make(outer_))});
    EXPECT_EQ(classes_from(make(inner_, awaiters), AwaitChain::End::open), (std::vector{inner_, outer_}));
}

TEST_F(AwaitWalkTest, ADelegateThatIsRunHasNoAwaiters) {
    EXPECT_EQ(classes_from(make(delegate_, make(outer_)), AwaitChain::End::closed), std::vector{delegate_});
}

TEST_F(AwaitWalkTest, EndsInARingOfDelegates) {
    const Address first = make(delegate_);
    const Address second = make(delegate_, first);
    words_[first + link_field] = second;
    EXPECT_EQ(classes_from(make(inner_, first), AwaitChain::End::too_long), std::vector{inner_});
}

TEST_F(AwaitWalkTest, PassesASourceOnlyWhileItsPathIsKnown) {
    const Address start = make(inner_, make(other_, make(outer_)));
    ASSERT_TRUE(sources_->add(other_, {0, link_field}));
    EXPECT_EQ(classes_from(start, AwaitChain::End::open), (std::vector{inner_, other_, outer_}));
    sources_->clear();
    EXPECT_EQ(classes_from(start, AwaitChain::End::closed), (std::vector{inner_, other_}));
}

TEST_F(AwaitWalkTest, APathThatDoesNotFitIsRefusedNotCut) {
    EXPECT_FALSE(sources_->add(other_, {0, 1 << 20}));
    EXPECT_FALSE(sources_->add(other_, {1 << 20, 8}));
    EXPECT_FALSE(sources_->add(Address{1} << 52, {8, 8}));
    EXPECT_FALSE(sources_->find(other_));
}

// Of ten seconds in which a task that lacks an awaiter starts every microsecond.
double share_spent_waiting(bool does_waiting_help) {
    const auto patience = std::make_unique<AwaitPatience>();
    constexpr uint64_t start_ns = 5'000'000'000, length_ns = 10'000'000'000, wait_ns = AwaitPatience::longest_wait_ns;
    constexpr Address type = 0x7000;
    uint64_t waited_ns = 0;
    for (uint64_t now_ns = start_ns; now_ns < start_ns + length_ns; now_ns += 1000) {
        if (!patience->allows_wait(type, now_ns)) continue;
        patience->note_wait(type, now_ns, now_ns + wait_ns, does_waiting_help);
        now_ns += wait_ns;
        waited_ns += wait_ns;
    }
    return static_cast<double>(waited_ns) / length_ns;
}

TEST(AwaitPatience, WaitsThatHelpTakeATwentiethOfTheTime) { EXPECT_NEAR(share_spent_waiting(true), 0.05, 0.001); }

TEST(AwaitPatience, WaitsInVainAllButStop) { EXPECT_LT(share_spent_waiting(false), 0.0002); }

}  // namespace
}  // namespace clrscope::agent
