// How a profile is reduced to fit a page.
#include "viewer/content.h"

#include <gmock/gmock.h>

#include "profile/stack_sums.h"

namespace clrscope::viewer {
namespace {

using namespace fixtures;
using profile::Metric;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

const std::vector<uint64_t>& user_values(const Content& content) {
    return std::ranges::find(content.columns, "user", &Column::name)->values;
}

template <class Key>
auto user_sums_by(const Content& content, Key key_of) {
    std::map<decltype(key_of(Cell{})), uint64_t> sums;
    for (size_t i = 0; i < content.cells.size(); ++i) sums[key_of(content.cells[i])] += user_values(content)[i];
    return sums;
}

auto sums_by_stack(const Content& content) {
    return user_sums_by(content, [&](Cell cell) {
        std::string text;
        for (Index stack = cell.stack; stack != profile::empty_stack; stack = content.stacks[stack].parent) {
            text.insert(0, "/" + content.methods[content.stacks[stack].frame].name);
        }
        return text;
    });
}

auto sums_by_lane(const Content& content) {
    return user_sums_by(content, [&](Cell cell) { return content.lanes[cell.lane].label; });
}

// Thread N has a sample of N ns every millisecond.
profile::Profile steady_profile(uint32_t threads, int64_t milliseconds) {
    RecordingBuilder recording;
    ProcessBuilder& process = recording.process();
    for (uint32_t thread = 1; thread <= threads; ++thread) {
        process.thread(thread, "worker");
        for (int64_t time = 0; time < milliseconds; ++time) process.at_ms(time).user("A.T.Work", thread);
    }
    return profile_of(recording);
}

TEST(Content, BinsAreRoundAndAtMostAThousand) {
    for (const auto& [length, width] : {std::pair(1000, 1), {1001, 2}, {2001, 5}, {5001, 10}}) {
        const Content content = content_of(steady_profile(1, length), Metric::cpu);
        EXPECT_EQ(content.timeline.bin_ms, width);
        EXPECT_EQ(content.cells.size(), (length + width - 1) / width);
        EXPECT_EQ(content.lanes[0].strips.at(Metric::cpu)[0], width);
    }
}

TEST(Content, TooManyCellsCostPrecisionOfTimeButNoValue) {
    const Content content = content_of(steady_profile(2, 100), Metric::cpu, {.cells = 10});
    EXPECT_EQ(content.timeline.bin_count, 100);
    EXPECT_EQ(content.timeline.bins_per_step, 20);
    EXPECT_THAT(content.notes, ElementsAre(HasSubstr("steps of 20 ms")));
    EXPECT_THAT(user_values(content), ElementsAre(40, 40, 40, 40, 40, 20, 20, 20, 20, 20));
}

TEST(Content, ThreadsShareALaneWhenTimeAloneCannotMakeRoom) {
    const Content content = content_of(steady_profile(8, 10), Metric::cpu, {.cells = 4});
    EXPECT_LE(content.cells.size(), 4);
    EXPECT_THAT(sums_by_lane(content), ElementsAre(Pair("other threads", 280), Pair("worker (108)", 80)));
}

TEST(Content, TheLeastBusyThreadsShareTheLastLane) {
    EXPECT_THAT(sums_by_lane(content_of(steady_profile(5, 1), Metric::cpu, {.lanes = 3})),
                ElementsAre(Pair("other threads", 6), Pair("worker (104)", 4), Pair("worker (105)", 5)));
}

TEST(Content, TheRarestStacksAreCutShortWithANote) {
    RecordingBuilder recording;
    ProcessBuilder& process = recording.process().user("a!main a!hot", 100);
    for (const std::string name : {"b", "c", "d"}) process.user("a!main a!" + name + " a!leaf", 1);
    const Content content = content_of(profile_of(recording), Metric::cpu, {.stacks = 6});
    EXPECT_THAT(sums_by_stack(content), ElementsAre(Pair("/a!main/[omitted]", 3), Pair("/a!main/a!hot", 100)));
    EXPECT_THAT(content.notes, ElementsAre(HasSubstr("Of 9 call paths, the page has the 3 heaviest")));
}

TEST(Content, ProcessesShareAStackOfTheSameNames) {
    RecordingBuilder recording;
    recording.process(10).user("a!main a!work", 1);
    recording.process(11).user("a!main a!work", 2);
    const Content content = content_of(profile_of(recording), Metric::cpu);
    EXPECT_EQ(content.stacks.size(), 3);
    EXPECT_THAT(sums_by_stack(content), ElementsAre(Pair("/a!main/a!work", 3)));
}

}  // namespace
}  // namespace clrscope::viewer
