// What the chromium and speedscope formats make of waits, allocations, lines and the runtime's work.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/own_code.h"
#include "formats/chromium.h"
#include "formats/load.h"
#include "formats/speedscope.h"
#include "profile/stack_sums.h"

namespace clrscope::formats {
namespace {

using namespace fixtures;
using profile::Metric;
using recording::Events;
using recording::ValueKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

profile::Profile eventful_profile() {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    app.write(recording::EventsRecord{Events::cpu | Events::wall | Events::lock | Events::alloc | Events::heap |
                                      Events::exception});
    app.at_ms(10).user("A.T.Main:5 A.T.Work:20", 2 * ms).user("A.T.Main:5 A.T.Work:21", 3 * ms);
    for (const int time : {20, 25, 40}) {
        app.at_ms(time).sample_with("A.T.Main:6 [A.Order]", {{ValueKind::allocated_bytes, 100},
                                                             {ValueKind::live_bytes, 100},
                                                             {ValueKind::live_object, static_cast<uint64_t>(time)}});
    }
    app.at_ms(50).sample("A.T.Main [A.Failure]", {ValueKind::exceptions, 1});
    app.at_ms(200)
        .sample("A.T.Wait", {ValueKind::lock_ns, 100 * ms})
        .sample("A.T.Wait", {ValueKind::blocked_ns, 100 * ms});
    app.at_ms(303)
        .sample("A.T.Wait", {ValueKind::lock_ns, 100 * ms})
        .sample("A.T.Wait", {ValueKind::blocked_ns, 100 * ms});
    app.at_ms(450).sample("A.T.Wait", {ValueKind::blocked_ns, 100 * ms});
    app.write(recording::CollectionRecord{60'000, 2 * ms, 7, 2, true, "\"induced\""})
        .write(recording::FreedRecord{61'000, {25}});
    app.write(recording::CompilationRecord{2'000, 4 * ms}).write(recording::CompilationRecord{1'000, 2 * ms});
    app.write(recording::CompilationRecord{90'000, ms});
    return profile_of(recording);
}

LineWriter into(std::string& text) {
    return LineWriter([&text](std::string_view lines) {
        text += lines;
        return Expected<>();
    });
}

// Each from its time up to its ids.
std::vector<std::string> trace_events(Metric metric, std::string_view phases, analysis::Period period = {},
                                      const profile::Profile& profile = eventful_profile()) {
    std::string text;
    EXPECT_TRUE(write_chromium(profile, metric, into(text), period));
    std::vector<std::string> found;
    for (const std::string& line : split(text, '\n')) {
        const size_t phase = line.find(R"("ph":")"), time = line.find(R"("ts":)");
        if (phase == std::string::npos || phases.find(line[phase + 6]) == std::string_view::npos) continue;
        found.push_back(line.substr(time + 5, line.rfind(R"(,"pid")") - time - 5));
    }
    return found;
}

TEST(Chromium, AWaitEndsAtItsSample) {
    const auto edge = [](int time_ms) { return fmt::format(R"json({}000.000,"name":"A.T.Wait()")json", time_ms); };
    EXPECT_THAT(trace_events(Metric::lock, "BEi"), ElementsAre(edge(100), edge(200), edge(203), edge(303)));
    EXPECT_THAT(trace_events(Metric::wall, "BEi"), ElementsAre(edge(100), edge(300), edge(350), edge(450)));
}

TEST(Chromium, SamplesWithUnevenSharesOfTheTimeDoNotOutlastTheirThread) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process().write(recording::EventsRecord{Events::wall});
    app.at_ms(20).sample("A.T.Wait", {ValueKind::blocked_ns, 5 * ms});
    app.at_ms(30).sample("A.T.Wait", {ValueKind::blocked_ns, 25 * ms});
    EXPECT_THAT(trace_events(Metric::wall, "BE", {}, profile_of(recording)),
                ElementsAre(testing::StartsWith("0.000,"), testing::StartsWith("30000.000,")));
}

TEST(Chromium, BytesAndCountsAreMomentsWithTheirStacks) {
    const std::string order = R"json(,"stack":["[A.Order]","A.T.Main()"]})json";
    EXPECT_THAT(trace_events(Metric::alloc, "BEi"),
                ElementsAre(R"(20000.000,"name":"[A.Order]","s":"t","args":{"bytes":200)" + order,
                            R"(40000.000,"name":"[A.Order]","s":"t","args":{"bytes":100)" + order));
    EXPECT_THAT(trace_events(Metric::exception, "BEi"), ElementsAre(HasSubstr(R"({"count":1,)")));
    EXPECT_THAT(trace_events(Metric::cpu, "i"), IsEmpty());
}

TEST(Chromium, HasPausesCompilationsAndTheHeap) {
    EXPECT_THAT(trace_events(Metric::cpu, "X"),
                ElementsAre(R"json(60000.000,"name":"GC gen 2 (background)","dur":2000.000,"args":{"generation":2,)json"
                            R"("reason":"\"induced\"","background":true,"number":7})",
                            R"(1000.000,"name":"JIT","dur":5000.000,"args":{"methods":2,"jit_ns":6000000})",
                            R"(90000.000,"name":"JIT","dur":1000.000,"args":{"methods":1,"jit_ns":1000000})"));
    const auto level = [](int time_ms, int bytes) {
        return fmt::format(R"({}000.000,"name":"Live heap","args":{{"bytes":{}}})", time_ms, bytes);
    };
    EXPECT_THAT(trace_events(Metric::cpu, "C"),
                ElementsAre(level(20, 100), level(25, 200), level(40, 300), level(61, 200)));
    EXPECT_THAT(trace_events(Metric::cpu, "XC", {30 * ms, 50 * ms}), ElementsAre(level(30, 200), level(40, 300)));
}

TEST(Speedscope, AFrameHasItsHottestLine) {
    std::string text;
    ASSERT_TRUE(write_speedscope(eventful_profile(), Metric::cpu, into(text)));
    EXPECT_THAT(text, HasSubstr(R"json({"name":"A.T.Main()","file":"/src/T.cs","line":5})json"));
    EXPECT_THAT(text, HasSubstr(R"json({"name":"A.T.Work()","file":"/src/T.cs","line":21})json"));
    EXPECT_THAT(text, HasSubstr(R"("weights":[5000000])"));
}

TEST(Speedscope, EachMetricReadsBackAsItself) {
    const profile::Profile profile = eventful_profile();
    const ScratchFolder folder;
    for (const Metric metric : {Metric::cpu, Metric::samples, Metric::wall, Metric::blocked, Metric::lock,
                                Metric::alloc, Metric::heap, Metric::exception}) {
        ASSERT_TRUE(write_speedscope(profile, metric, LineWriter::to_file(folder / "a.json").value()));
        const profile::Profile copy = load_profile({folder / "a.json"}).value();
        EXPECT_THAT(copy.metrics(), ElementsAre(metric));
        EXPECT_EQ(stack_sums(copy, metric), stack_sums(profile, metric)) << name_of(metric);
    }
}

TEST(Speedscope, AWaitThatIsReadBackIsChargedToTheProgram) {
    const ScratchFolder folder;
    ASSERT_TRUE(write_file(folder / "a.json",
                           R"json({"clrscopeMetric":"wall","shared":{"frames":[{"name":"A.T..ctor()"},)json"
                           R"json({"name":"System.Threading.Thread.Sleep(int)"},{"name":"lambda_method1"}]},)json"
                           R"("profiles":[{"unit":"nanoseconds","samples":[[0,1,2]],"weights":[9]}]})"));
    const profile::Profile profile = load_profile({folder / "a.json"}).value();
    const profile::Index site = analysis::stacks_to_sites(profile)[profile.samples().at(0).stack];
    const profile::Function& charged = profile.function_of(profile.stacks[site].frame);
    EXPECT_EQ(std::tuple(charged.name, charged.type), std::tuple("A.T..ctor()", "A.T"));
}

TEST(Speedscope, AnotherToolsBytesAreAllocations) {
    const ScratchFolder folder;
    ASSERT_TRUE(write_file(folder / "a.json", R"({"clrscopeMetric":"lock","shared":{"frames":[{"name":"f"}]},)"
                                              R"("profiles":[{"unit":"bytes","samples":[[0]],"weights":[9.6]}]})"));
    EXPECT_EQ(stack_sums(load_profile({folder / "a.json"}).value(), Metric::alloc), (StackSums{{"f", 10}}));
}

}  // namespace
}  // namespace clrscope::formats
