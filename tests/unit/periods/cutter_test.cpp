// Each part of a stream reads back alone, holds only what it needs, and merges with the others into the whole.
#include "periods/cutter.h"

#include <gmock/gmock.h>

#include "formats/load.h"
#include "profile/recording_builder.h"
#include "recording/record_decoder.h"
#include "recording/record_text.h"

namespace clrscope::periods {
namespace {

using namespace recording;
using fixtures::ms;
using profile::Metric;

class Cutting : public testing::Test {
protected:
    Cutting() {
        add({ProcessRecord{.pid = 7, .name = "app", .start_unix_ns = 5000 * ms}, SamplingRecord{Clock::timer, 100, 250},
             EventsRecord{Events::cpu | Events::heap | Events::collections}, NoticeRecord{"Once."},
             ThreadRecord{1, 101, "main"}, ThreadRecord{2, 102, "other"}, ModuleRecord{false, "a.so"},
             ModuleRecord{true, "App"}, MethodRecord{2, 1, {{.name = "Early"}}}, MethodRecord{2, 2, {{.name = "Late"}}},
             FrameRecord{.what = FrameKind::native, .module = 1, .function = 16}, SymbolRecord{1, 16, "start"},
             FrameRecord{FrameKind::managed, 1}, FrameRecord{FrameKind::managed, 2}, StacksRecord{0, {1, 2}},
             StacksRecord{1, {3}}});
    }

    void add(const std::vector<Record>& records) {
        for (const Record& record : records) cutter.add(record);
    }

    static SampleRecord cpu(int64_t time_ms, Id stack, Id thread = 1) {
        return {Time{time_ms * 1000}, thread, stack, {{ValueKind::user_ns, 10 * ms}}};
    }

    static SampleRecord object(int64_t time_ms, Id stack, uint64_t number) {
        return {Time{time_ms * 1000}, 2, stack, {{ValueKind::live_bytes, 1000}, {ValueKind::live_object, number}}};
    }

    Part cut_at(uint64_t time_ms) { return cutter.cut(time_ms * 1000, (5000 + time_ms) * ms).value(); }

    static Texts texts_in(const Part& part) {
        Texts texts;
        EXPECT_TRUE(
            RecordDecoder().decode(part.records, [&](const Record& each) { texts.push_back(record_text(each)); }));
        return texts;
    }

    profile::Profile merged(const std::vector<Part>& parts) {
        std::vector<std::string> paths;
        for (const Part& part : parts) {
            paths.push_back(folder / std::to_string(paths.size()));
            EXPECT_TRUE(Writer::open(paths.back()).value().write(0, part.records));
        }
        return formats::load_profile(paths).value();
    }

    // "LEAF@MS" for each sample of that metric.
    static Texts samples_in(const profile::Profile& profile, Metric metric) {
        Texts texts;
        for (size_t index = 0; index < profile.samples().size(); ++index) {
            const profile::Sample& sample = profile.samples()[index];
            if (profile.value(metric, index) == 0) continue;
            texts.push_back(profile.function_of(profile.stacks[sample.stack].frame).name + "@" +
                            std::to_string(sample.time_ns / ms));
        }
        return texts;
    }

    Cutter cutter;
    fixtures::ScratchFolder folder;
};

TEST_F(Cutting, APartHasOnlyWhatItNeedsInItsOwnNumbersAndTimes) {
    add({cpu(10, 2, 2), LossRecord{"early", 1}, UsageRecord{Time{100'000}, 30 * ms, 2 * ms}});
    cut_at(100);
    add({cpu(130, 3), LineRecord{3, "a.cs", 9}, CollectionRecord{150'000, 77},
         UsageRecord{Time{200'000}, 42 * ms, 3 * ms}});
    const Part part = cut_at(200);
    EXPECT_EQ(
        texts_in(part),
        texts_of({ProcessRecord{.pid = 7, .name = "app", .start_unix_ns = 5100 * ms}, PeriodRecord{5000 * ms, 1},
                  SamplingRecord{Clock::timer, 100, 250},
                  EventsRecord{Events::cpu | Events::heap | Events::collections}, NoticeRecord{"Once."},
                  ThreadRecord{1, 101, "main"}, ModuleRecord{false, "a.so"},
                  FrameRecord{.what = FrameKind::native, .module = 1, .function = 16}, SymbolRecord{1, 16, "start"},
                  ModuleRecord{true, "App"}, MethodRecord{2, 2, {{.name = "Late"}}}, FrameRecord{FrameKind::managed, 1},
                  StacksRecord{0, {1, 2}}, cpu(30, 2), LineRecord{2, "a.cs", 9}, CollectionRecord{50'000, 77},
                  UsageRecord{Time{100'000}, 12 * ms, 1 * ms}, EndRecord{Time{100'000}}}));
    EXPECT_EQ(std::tuple(part.duration_ns, part.totals.cpu_ns, part.totals.pause_ns),
              std::tuple(100 * ms, 12 * ms, 77U));
}

TEST_F(Cutting, WhatIsKeptOrAliveOutlivesARenewalAndNothingElseDoes) {
    add({object(10, 2, 1), object(20, 2, 2)});
    const size_t in_use = cutter.held_bytes();
    const std::string name(1000, 'n');
    add({ThreadRecord{3, 103, name}, MethodRecord{2, 3, {{.parameters = {name}}}}, FrameRecord{.type = name}});
    EXPECT_GT(cutter.held_bytes(), in_use + 3 * name.size());
    cutter.renew({.forgets_code = true, .stacks = {3}, .threads = {1}});
    EXPECT_EQ(cutter.held_bytes(), in_use);
    add({MethodRecord{0, 0, {{.name = "New"}}}, FrameRecord{FrameKind::managed, 1}, StacksRecord{1, {1}},
         FreedRecord{90'000, {1}}});
    cut_at(100);
    add({cpu(110, 1), cpu(120, 2)});
    const Part part = cut_at(200);
    const profile::Profile profile = merged({part});
    EXPECT_EQ(samples_in(profile, Metric::cpu), (Texts{"Late@10", "New@20"}));
    EXPECT_EQ(samples_in(profile, Metric::heap), Texts{"Early@0"});
    EXPECT_EQ(part.totals.live_bytes, 1000U);
}

TEST_F(Cutting, AVeryDeepStackIsWrittenAndForgottenWithoutRecursion) {
    add({StacksRecord{3, std::vector<Id>(1'000'000, 2)}, cpu(1, 1'000'003)});
    cutter.renew({.stacks = {1'000'003}});
    cutter.renew({.forgets_code = true});
    EXPECT_EQ(cutter.held_bytes(), 0U);
}

TEST_F(Cutting, PeriodsMergeInAnyOrderIntoOneProcessWithTheLastHeap) {
    std::vector<Part> parts;
    for (int64_t start = 0; start < 400; start += 100) {
        add({cpu(start + 10, 2), object(start + 20, 3, start + 1), CollectionRecord{(start + 50) * uint64_t{1000}, 1},
             UsageRecord{Time{(start + 100) * 1000}, (start / 10 + 10) * ms}});
        parts.push_back(cut_at(start + 100));
    }
    const profile::Profile whole = merged({parts[2], parts[0], parts[3], parts[1]});
    ASSERT_EQ(whole.processes.size(), 1U);
    const profile::Process& process = whole.processes[0];
    EXPECT_THAT(samples_in(whole, Metric::cpu),
                testing::UnorderedElementsAre("Early@10", "Early@110", "Early@210", "Early@310"));
    EXPECT_EQ(samples_in(whole, Metric::heap), (Texts{"Late@20", "Late@120", "Late@220", "Late@320"}));
    EXPECT_EQ(std::tuple(process.identity.start_unix_ns, process.duration_ns, process.coverage()),
              std::tuple(5000 * ms, 400'000'000, 1.0));
    EXPECT_EQ(process.collections.back().start_us, 350'000U);
    EXPECT_EQ(process.notices, Texts{"Once."});
    EXPECT_EQ(std::tuple(whole.threads.size(), whole.functions.size(), whole.stacks.size()), std::tuple(2U, 3U, 4U));

    const profile::Profile with_gap = merged({parts[0], parts[2], parts[3]});
    ASSERT_EQ(with_gap.processes.size(), 2U);
    EXPECT_EQ(with_gap.processes[0].duration_ns + with_gap.processes[1].duration_ns, 300'000'000);
    EXPECT_EQ(with_gap.total(Metric::heap), 4000U);
    EXPECT_EQ(with_gap.processes[0].live_heap.back().bytes, 0U);
}

TEST_F(Cutting, AStreamThatBreaksOffHasNoEnd) {
    add({cpu(10, 2), UsageRecord{Time{20'000}, 10 * ms}});
    const Part part = cutter.finish().value();
    EXPECT_EQ(part.duration_ns, 20 * ms);
    EXPECT_FALSE(merged({part}).processes.at(0).ended);
    EXPECT_FALSE(Cutter().finish());
}

}  // namespace
}  // namespace clrscope::periods
