// What a page holds of waits, allocations, lines and the runtime's work.
#include <gmock/gmock.h>

#include "profile/stack_sums.h"
#include "viewer/content.h"

namespace clrscope::viewer {
namespace {

using namespace fixtures;
using profile::Metric;
using recording::Events;
using recording::ValueKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

ProcessBuilder& with_events(RecordingBuilder& recording, uint32_t pid = 10) {
    return recording.process(pid).write(
        recording::EventsRecord{Events::cpu | Events::wall | Events::alloc | Events::heap});
}

// Each frame with its line, root first.
StackSums column_sums(const Content& content, const std::string& name) {
    StackSums sums;
    const std::vector<uint64_t>& values = std::ranges::find(content.columns, name, &Column::name)->values;
    for (size_t i = 0; i < values.size(); ++i) {
        Index stack = content.cells[i].stack;
        Index site = stack < content.stacks.size() ? 0 : stack - content.stacks.size();
        std::string text;
        for (stack = site == 0 ? stack : content.sites[site].stack; stack != 0; stack = content.stacks[stack].parent) {
            const SourceLine line = content.lines[content.sites[site].stack == stack ? content.sites[site].line : 0];
            if (line.number != 0) text.insert(0, "@" + content.files[line.file] + ":" + std::to_string(line.number));
            if (content.sites[site].stack == stack) site = content.sites[site].parent;
            text.insert(0, "/" + content.methods[content.stacks[stack].frame].name);
        }
        if (values[i] != 0) sums[text] += values[i];
    }
    return sums;
}

TEST(PageEvents, AWaitFillsTheBinsBeforeItsSample) {
    RecordingBuilder recording;
    with_events(recording).at_ms(13).sample("A.T.Wait", {ValueKind::blocked_ns, 5 * ms / 2});
    const Content content = content_of(profile_of(recording), Metric::wall);
    EXPECT_EQ(content.timeline.first_bin, 10);
    EXPECT_THAT(content.lanes[0].strips.at(Metric::wall), ElementsAre(ms / 2, ms, ms, 0));
    EXPECT_THAT(content.lanes[0].strips.at(Metric::cpu), ElementsAre(0, 0, 0, 0));
    const Content later = content_of(profile_of(recording), Metric::wall, {}, {.from_ns = 12 * ms});
    EXPECT_THAT(later.lanes[0].strips.at(Metric::blocked), ElementsAre(ms, 0));
}

TEST(PageEvents, WhatMattersToAnyMetricOutlastsTheLimits) {
    RecordingBuilder recording;
    ProcessBuilder& app = with_events(recording);
    for (uint32_t thread = 1; thread <= 6; ++thread)
        app.thread(thread, "busy").user("a!f" + std::to_string(thread), thread * ms);
    app.thread(7, "greedy").sample("a!new", {ValueKind::allocated_bytes, 8});
    const Content content = content_of(profile_of(recording), Metric::cpu, {.stacks = 6, .lanes = 3});
    EXPECT_EQ(column_sums(content, "alloc"), (StackSums{{"/a!new", 8}}));
    EXPECT_EQ(content.lanes.at(0).label, "busy (106)");
    EXPECT_EQ(content.lanes.at(1).label, "greedy (107)");
}

TEST(PageEvents, ABinKeepsItsLongestPauseAndCountsTheOthers) {
    RecordingBuilder recording;
    ProcessBuilder& app = with_events(recording);
    app.write(recording::CollectionRecord{0, 1000, 1})
        .write(recording::CollectionRecord{100, 3000, 2, 1, false, "induced"});
    app.write(recording::CollectionRecord{200, 2000, 3}).write(recording::CollectionRecord{1500, ms, 4});
    app.write(recording::CompilationRecord{900, ms / 5});
    const Activity activity = content_of(profile_of(recording), Metric::cpu).activity;
    EXPECT_THAT(activity.paused_ns, ElementsAre(6000, ms / 2, ms / 2));
    const Pause& first = activity.pauses.at(0);
    EXPECT_EQ(std::tuple(first.collection.reason, first.start_ns, first.others, first.others_ns),
              std::tuple("induced", 100'000, 2, 3000));
    EXPECT_THAT(activity.compiling_ns, ElementsAre(ms / 10, ms / 10, 0));
    EXPECT_THAT(activity.compiled_methods, ElementsAre(1, 0, 0));
    EXPECT_THAT(activity.live_bytes, IsEmpty());
    const Activity later = content_of(profile_of(recording), Metric::cpu, {}, {.from_ns = ms}).activity;
    EXPECT_THAT(later.paused_ns, ElementsAre(ms / 2, ms / 2));
    EXPECT_THAT(later.compiling_ns, IsEmpty());
}

TEST(PageEvents, TheHeapIsThatOfTheProcessesThatStillRun) {
    RecordingBuilder recording;
    const auto keep = [](ProcessBuilder& app, int time_ms, uint64_t bytes) -> ProcessBuilder& {
        return app.at_ms(time_ms).sample_with("A.T.Keep [A.Order]",
                                              {{ValueKind::live_bytes, bytes}, {ValueKind::live_object, bytes}});
    };
    keep(keep(with_events(recording), 0, 10), 2, 20).write(recording::FreedRecord{4000, {10}}).at_ms(4).end();
    keep(with_events(recording, 11), 1, 500).at_ms(2).end();
    EXPECT_THAT(content_of(profile_of(recording), Metric::heap).activity.live_bytes, ElementsAre(10, 510, 530, 30, 20));
    const Activity later = content_of(profile_of(recording), Metric::heap, {}, {.from_ns = 3 * ms}).activity;
    EXPECT_EQ(std::tuple(later.first_live_bytes, later.peak_live_bytes, later.last_live_bytes), std::tuple(30, 30, 20));
}

TEST(PageEvents, TheHeapsPeakMayLieInsideABinAndItsLastValueBeforeTheEnd) {
    RecordingBuilder recording;
    ProcessBuilder& app = with_events(recording).at_ms(1);
    for (const uint64_t bytes : {10, 700})
        app.sample_with("A.T.Keep [A.Order]", {{ValueKind::live_bytes, bytes}, {ValueKind::live_object, bytes}});
    app.write(recording::FreedRecord{1500, {700}}).at_ms(2).end();
    with_events(recording, 11).at_ms(3).user("A.T.Spin", ms).end();
    const Activity activity = content_of(profile_of(recording), Metric::heap).activity;
    EXPECT_THAT(activity.live_bytes, ElementsAre(10, 10, 0));
    EXPECT_EQ(std::tuple(activity.first_live_bytes, activity.peak_live_bytes, activity.last_live_bytes),
              std::tuple(0, 710, 10));
}

TEST(PageEvents, PausesAreAShareOfWhatWasRecordedOfEachProcess) {
    RecordingBuilder recording;
    for (const uint32_t length_ms : {2, 5}) {
        ProcessBuilder& app = recording.process(length_ms).write(recording::EventsRecord{Events::collections});
        app.write(recording::CollectionRecord{0, 1000, 1, 2}).write(recording::CollectionRecord{100, 2 * ms, 2});
        app.at_ms(length_ms).end();
    }
    const Activity activity = content_of(profile_of(recording), Metric::cpu).activity;
    EXPECT_THAT(activity.recorded_ns, ElementsAre(2 * ms, 2 * ms, ms));
    EXPECT_EQ(activity.all_recorded_ns, 7 * ms);
    EXPECT_TRUE(activity.pauses.at(0).is_any_of_generation_2);
}

TEST(PageEvents, LinesStayApartWithinOneStackOfNames) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    app.user("A.T.Main:5 a!f ^A.U.Work:20", 1)
        .user("A.T.Main:6 a!f ^A.U.Work:20", 2)
        .user("A.T.Main:6 a!f", 4)
        .user("a!f", 8);
    const Content content = content_of(profile_of(recording), Metric::cpu);
    EXPECT_EQ(content.stacks.size(), 5);
    EXPECT_EQ(column_sums(content, "user"), (StackSums{{"/A.T.Main()@T.cs:5/a!f/A.U.Work() [inlined]@U.cs:20", 1},
                                                       {"/A.T.Main()@T.cs:6/a!f/A.U.Work() [inlined]@U.cs:20", 2},
                                                       {"/A.T.Main()@T.cs:6/a!f", 4},
                                                       {"/a!f", 8}}));
    const Content small = content_of(profile_of(recording), Metric::cpu, {.sites = 3});
    EXPECT_EQ(column_sums(small, "user").at("/A.T.Main()/a!f/A.U.Work() [inlined]"), 3);
    EXPECT_THAT(small.notes, ElementsAre(HasSubstr("the page has none")));
}

TEST(PageEvents, ADifferenceEndsInTheChargedMethodWhetherOrNotItIsInlined) {
    RecordingBuilder before, after;
    with_events(before).sample("A.T.Main A.T.Add System.List.Grow a!new [A.Order]", {ValueKind::allocated_bytes, 8});
    with_events(after).sample("A.T.Main ^A.T.Add [A.Order]", {ValueKind::allocated_bytes, 24}).user("A.T.Spin", ms);
    const Content content = content_of_difference(profile_of(before), profile_of(after), Metric::alloc, {});
    EXPECT_EQ(column_sums(content, "before"), (StackSums{{"/A.T.Main()/A.T.Add()/[A.Order]", 8}}));
    EXPECT_EQ(column_sums(content, "after"), (StackSums{{"/A.T.Main()/A.T.Add()/[A.Order]", 24}}));
    EXPECT_EQ(content.stacks.size(), 4);
}

}  // namespace
}  // namespace clrscope::viewer
