// Reports and summaries as people read them.
#include "cli/report_text.h"

#include <gmock/gmock.h>

#include "cli/exporting.h"
#include "cli/summary.h"
#include "profile/recording_builder.h"

namespace clrscope::cli {
namespace {

using namespace fixtures;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class ReportTextTest : public testing::Test {
protected:
    std::string text(const ReportRequest& request = {}, const profile::Filter& filter = {},
                     const Terminal& terminal = {}) {
        const Selection selection = load_selection({{recording.save(path)}, "", filter}).value();
        return report_text(selection, make_report(selection, request).value(), terminal);
    }

    ScratchFolder folder;
    std::string path = folder / "a b";
    RecordingBuilder recording;
};

TEST_F(ReportTextTest, HasTotalsProcessesAndHotMethods) {
    recording.shop().usage(105 * ms).end();
    recording.process(9, "MSBuild").user("Build.Node.Main", 300 * ms).at_ms(2500).usage(900 * ms);
    EXPECT_EQ(text({.top = 3}), path + R"(
100 ms of CPU time (90.0 ms user, 10.0 ms kernel) in 7 samples; 25.0% of all that was recorded

PID     CPU  Duration  Process
 10  100 ms    1.00 s  shop
  9  300 ms    2.50 s  MSBuild [left out]
Choose others with --process or --all-processes.

 Self           Total           Method
40.0%  40.0 ms  65.0%  65.0 ms  Shop.Cart.Total()
37.0%  37.0 ms  37.0%  37.0 ms  Json.Text.Parse()
10.0%  10.0 ms  10.0%  10.0 ms  [kernel]
6 more; --top 0 shows all.
)");
}

TEST_F(ReportTextTest, ShowsEachView) {
    recording.shop().end();
    EXPECT_THAT(text({.view = View::tree}, {.focus = {"*.Save", "*gc"}}), EndsWith(R"(
 Total            Self  Method
100.0%  23.0 ms      -  libc!start
 65.2%  15.0 ms      -  ├ Shop.App.Main()
 65.2%  15.0 ms      -  │ └ Shop.Cart.Save()
 65.2%  15.0 ms  21.7%  │   └ libc!write
 43.5%  10.0 ms  43.5%  │     └ [kernel]
 34.8%  8.00 ms  34.8%  └ libcoreclr!gc
)"));
    EXPECT_THAT(text({.view = View::callees, .glob = "*.Total"}), EndsWith(R"(
Total           Share  Callees of
65.0%  65.0 ms         Shop.Cart.Total()
25.0%  25.0 ms  38.5%  → Json.Text.Parse()
40.0%  40.0 ms  61.5%  → [self]
)"));
    EXPECT_THAT(text({.view = View::threads}),
                HasSubstr("80.0%  80.0 ms  70.0 ms  10.0 ms        5   10  101  main\n"));
    EXPECT_THAT(text({.view = View::tiers}),
                HasSubstr("In unoptimised code\n10.0%  10.0 ms  10.0%  10.0 ms  Shop.Cart.Total()\n"));
}

TEST_F(ReportTextTest, TheTreeHidesWhatIsUnderOnePercentUnlessAsked) {
    recording.process().user("A.T.Big", 981).user("A.T.Edge", 10).user("A.T.Tiny", 9).end();
    EXPECT_THAT(text({.view = View::tree}), EndsWith("A.T.Edge()\n1 more under 1% each; --top 0 shows all.\n"));
    EXPECT_THAT(text({.view = View::tree, .top = 0}), EndsWith("A.T.Tiny()\n"));
}

TEST_F(ReportTextTest, NamesLossesNoticesPoorCoverageAndAMissingEnd) {
    recording.shop()
        .usage(106 * ms)
        .write(recording::LossRecord{"the buffer was full", 6, 6 * ms})
        .write(recording::NoticeRecord{"Perf is off."});
    EXPECT_THAT(text(), HasSubstr(R"(
note: Perf is off.
note: shop (10) lost 6 samples (6.00 ms of CPU time): the buffer was full.
note: The samples of shop (10) cover only 94.3% of the 106 ms of CPU time that it used.
note: shop (10) was killed, crashed or is still being recorded, so its last second may be missing.
)"));
}

TEST_F(ReportTextTest, SaysWhyItIsEmpty) {
    ProcessBuilder& app = recording.process().end();
    EXPECT_THAT(text(), HasSubstr("There are no samples. Only threads that use CPU are sampled: record for longer"));
    recording.process(9, "MSBuild").user("Build.Node.Main", ms);
    EXPECT_THAT(text(), HasSubstr("Only processes that were left out have samples"));
    app.at_ms(20).user("A.T.M", ms);
    EXPECT_THAT(text({}, {.focus = {"M"}}), EndsWith("must match all of Namespace.Type.Method: try '*M*'.\n"));
    EXPECT_THAT(text({.view = View::callers, .glob = "M"}), HasSubstr("--callers M matches no sampled method"));
    EXPECT_THAT(text({}, {.processes = {"x"}}), EndsWith("no process. There are: MSBuild (9), app (10).\n"));
    EXPECT_THAT(text({}, {.threads = {"x"}}), EndsWith("--thread x matches no thread. There are: main.\n"));
    EXPECT_THAT(text({}, {.from_ns = 30 * ms}), EndsWith("The recording is 20.0 ms long.\n"));
    EXPECT_THAT(text({}, {.ignore = {"*"}}), EndsWith("No sample passes the filters.\n"));
}

TEST_F(ReportTextTest, FitsATerminalAndKeepsAProgramsTextHarmlessInEveryView) {
    const std::string name = "A" + std::string(200, 'x') + ".T.Run\x1b[2J";
    ProcessBuilder& app = recording.process(1, "app\x1b]0;x\a").thread(1, "\x1b[1m\n");
    app.user(name + " " + name, ms)
        .write(recording::NoticeRecord{"\x1b[5m"})
        .write(recording::LossRecord{"\x1b[5m", 1});
    for (const View view : {View::methods, View::tree, View::callers, View::callees, View::threads, View::tiers}) {
        const std::string fitted = text({view, "*"}, {}, {.width = 72});
        const std::string piped = text({view, "*"});
        const auto lines = split(fitted.substr(path.size()), '\n');
        for (const std::string& line : lines) EXPECT_LE(columns_of(line), 72) << line;
        EXPECT_THAT(fitted + piped, Not(HasSubstr("\x1b")));
        if (view == View::threads) continue;
        EXPECT_THAT(fitted, HasSubstr("T.Run\\x1b[2J()"));
        EXPECT_THAT(piped, HasSubstr(std::string(200, 'x')));
    }
    EXPECT_THAT(text({}, {}, {72, true}), HasSubstr("\x1b[1mMethod\x1b[0m"));
}

TEST_F(ReportTextTest, TheSummaryHasTenMethodsAndTheNextCommand) {
    ProcessBuilder& app = recording.process();
    for (int i = 1; i <= 12; ++i) app.user("A.T.M" + std::to_string(i), i * ms);
    app.end();
    testing::internal::CaptureStderr();
    EXPECT_TRUE(print_summary(recording.save(path)));
    const std::string summary = testing::internal::GetCapturedStderr();
    EXPECT_THAT(summary, HasSubstr("78.0 ms of CPU time"));
    EXPECT_THAT(summary, EndsWith("A.T.M3()\n\nNext: clrscope report '" + path + "' --tree\n"));
}

TEST_F(ReportTextTest, MuchTimeWithoutNamesLeadsToTheManagedCallers) {
    auto& app = recording.process(1, "app").user("A.T.Main;libclrjit.so!0x1a0", 30 * ms).user("A.T.Main", 50 * ms);
    app.user("A.T.Main;libc!read", 20 * ms);
    EXPECT_THAT(text(), Not(HasSubstr("--managed-only")));

    app.user("A.T.Main;libcoreclr.so!0x2b0", 20 * ms).end();
    EXPECT_THAT(text(), EndsWith("41.7% is in native code without names; --managed-only gives it to the callers.\n"));
    EXPECT_THAT(text({}, {.managed_only = true}), Not(HasSubstr("--managed-only")));
    testing::internal::CaptureStderr();
    EXPECT_TRUE(print_summary(path));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), EndsWith("' --tree --managed-only\n"));
}

TEST_F(ReportTextTest, AnOutputsEndingAsksForAnExport) {
    EXPECT_EQ(is_export_path("a.clrscope"), false);
    EXPECT_EQ(is_export_path("a.folded"), true);
    EXPECT_EQ(is_export_path("a.pb.gz"), true);
    EXPECT_TRUE(is_export_path("a.json").error().is_usage);
    recording.process().user("A.T.M", 5);
    ASSERT_TRUE(export_recording(recording.save(path), folder / "a.folded"));
    EXPECT_EQ(read_file(folder / "a.folded").value(), "A.T.M() 5\n");
}

}  // namespace
}  // namespace clrscope::cli
