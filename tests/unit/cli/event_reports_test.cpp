// `report`, `info`, `diff` and the summary for waits, memory, exceptions, collections and lines.
#include <gmock/gmock.h>

#include "analysis/symptoms.h"
#include "cli/commands_fixture.h"
#include "cli/report_text.h"
#include "cli/summary.h"

namespace clrscope::cli {
namespace {

using namespace fixtures;
using recording::Events;
using recording::ValueKind;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class EventReports : public Commands {
protected:
    EventReports() {
        save("sick", [](SickProgram program) { program.has_every_fault(); });
    }

    void save(const std::string& name, const std::function<void(SickProgram)>& act, Events events = all_events) {
        RecordingBuilder builder;
        act(SickProgram(builder, events));
        builder.save(folder / name);
    }

    std::string report(const std::string& options) { return run("report sick " + options).output; }
};

TEST_F(EventReports, AllocationIsListedByTypeAndBySite) {
    EXPECT_THAT(report("--by alloc"), HasSubstr("\n9.77 GB allocated, 0.98 GB a second\n"));
    EXPECT_THAT(report("--by alloc"), EndsWith(R"(
       Allocated  Type
90.0%    8.79 GB  System.String
10.0%    0.98 GB  System.Byte[]

       Allocated  Allocated in
90.0%    8.79 GB  Shop.Page.Render() Page.cs:30 → System.String.Concat [System.String]
10.0%    0.98 GB  Shop.Log.Remember() Log.cs:40 [System.Byte[]]
)"));
    expect_json("report sick --by alloc", "/unit", R"("bytes")");
    expect_json("report sick --by alloc", "/sites/1",
                R"j({"name": "Shop.Log.Remember()", "value": 1048576000, "callee": null,
        "type": "System.Byte[]", "file": "/src/Log.cs", "line": 40})j");
    expect_json("report sick --by alloc", "/methods/0/name", R"("[System.String]")");
}

TEST_F(EventReports, WaitsAreChargedToTheMethodThatWaits) {
    EXPECT_THAT(report("--by wall"),
                EndsWith("40.0 s  Shop.Rates.Convert() Rates.cs:10 → System.Threading.Tasks.Task.GetResultCore\n"));
    EXPECT_THAT(report("--by lock"), HasSubstr("30.0 s of waiting for locks, 3.00 threads on average\n"));
    EXPECT_THAT(report("--by lock"),
                EndsWith("30.0 s  Shop.Stock.Reserve() Stock.cs:20 → System.Threading.Monitor.Enter\n"));
    EXPECT_THAT(report("--by wall --threads"),
                EndsWith("Running  Blocked  PID  TID  Thread\n100.0%  40.0 s        0   40.0 s   10  101  main\n"));
    expect_json("report sick --threads", "/threads/0/samples", "20");
}

TEST_F(EventReports, IdleTimeIsNamedAndIsNoFilter) {
    save("idle", [](SickProgram program) {
        program.blocks("Shop.App.Main libc!read", 1000 * ms).process.thread(2, ".NET Finalizer");
        program.blocks("libc!start libcoreclr.so!wait", 3000 * ms);
    });
    EXPECT_THAT(run("report idle --by blocked").output,
                HasSubstr("1.00 s blocked, 0.10 threads on average\nIdle: 3.00 s of"));
    expect_json("report idle --by blocked --idle", "/total", "4000000000");
    EXPECT_THAT(run("report idle --by blocked --from 9s").output,
                HasSubstr("10.0% of all that was recorded\nIdle: 300 ms of"));
    EXPECT_THAT(run("report idle --by blocked --thread '*Finalizer'").output, HasSubstr("\nIdle: 3.00 s of"));
}

TEST_F(EventReports, OtherViewsSkipTheRuntimesHelpers) {
    expect_json("report sick --by exception --callers System.FormatException", "/matches/0/callers/0/name",
                R"j("System.Number.ThrowFormat()")j");
    expect_json("report sick --by heap --tree", "/tree/2/name", R"("[System.Byte[]]")");
    expect_json("report sick --by alloc --group-by type", "/methods/0",
                R"({"name": "Shop.Page", "self": 9437184000, "total": 9437184000, "calls": null})");
    expect_json("report sick --by alloc --managed-only", "/types/0",
                R"({"name": "System.String", "value": 9437184000})");
    expect_json("report sick --by alloc --tiers", "/tiers/2/self", "10485760000");
}

TEST_F(EventReports, TheHeapShowsItsGrowth) {
    save("heap", [](SickProgram program) {
        program.keeps("Shop.Log.Add [A]", 1000, 0, 8000).keeps("Shop.Page.Render [B]", 7, 1000, 1100);
        program.process.write(recording::FreedRecord{2'500'000, {81}});
    });
    expect_json("report heap --by heap --to 8s", "/growth/1",
                R"({"time_ns": 2000000000, "kept": 21000, "live": 21007})");
    expect_json("report heap --by heap --to 8s", "/growth/7",
                R"({"time_ns": 8000000000, "kept": 80000, "live": 80000})");
}

TEST_F(EventReports, TheLiveHeapOfAProcessEndsWithIt) {
    RecordingBuilder builder;
    SickProgram(builder).keeps("Shop.Log.Add [A]", 10, 0, 100);
    builder.process(11, "later", 70'000 * ms).write(recording::EventsRecord{all_events}).at_ms(10'000).end();
    builder.save(folder / "two");
    expect_json("report two --by heap", "/growth/0/live", "10");
    expect_json("report two --by heap", "/growth/1/live", "0");
}

// The first and the third second of a program that keeps an object in the middle of each.
class PeriodsWithAGap : public Commands {
protected:
    PeriodsWithAGap() {
        std::filesystem::create_directory(folder / "kept");
        for (const uint64_t number : {0, 2}) {
            RecordingBuilder builder;
            ProcessBuilder& app = builder.process(10, "app", number * 1000 * ms);
            app.write(recording::PeriodRecord{0, number}).write(recording::EventsRecord{all_events});
            for (uint64_t object = 0; object <= number; ++object) {
                app.at_ms(500 - static_cast<int64_t>(number - object) * 1000)
                    .sample_with("Shop.Log.Add [A]",
                                 {{ValueKind::live_bytes, 100}, {ValueKind::live_object, object + 1}});
            }
            app.sample("Shop.Log.Add [E]", {ValueKind::exceptions, 70}).user("Shop.Log.Add", ms).at_ms(1000).end();
            builder.save(folder / ("kept/" + std::to_string(number) + ".clrscope"));
        }
    }
};

TEST_F(PeriodsWithAGap, KeepEachObjectsTime) {
    expect_json("report kept --by heap", "/total", "300");
    expect_json("report kept --by heap --to 1s", "/total", "100");
    expect_json("report kept --by heap --from 2s", "/total", "100");
    expect_json("report kept --by heap", "/growth/3/kept", "200");
    EXPECT_THAT(run("export kept --by heap --format chromium -o -").output,
                HasSubstr(R"("ts":500000.000,"name":"[A]")"));
    EXPECT_EQ(run("export kept --by heap -o a.html").code, 0);
}

TEST_F(PeriodsWithAGap, HaveOneRateAndOneName) {
    EXPECT_THAT(run("report kept --by exception").output, HasSubstr("140 exceptions, 70"));
    EXPECT_THAT(run("diff kept/0.clrscope kept --to 1s").output, Not(HasSubstr("was recorded for")));
    EXPECT_THAT(run("diff kept/0.clrscope kept").output, HasSubstr("was recorded for"));
    EXPECT_THAT(run("diff kept/0.clrscope kept --by exception --fail-above 0").messages,
                HasSubstr("clrscope report kept --by"));
}

TEST_F(EventReports, AGateAsksNothingOfProcessesThatAreLeftOut) {
    RecordingBuilder builder;
    SickProgram(builder).works("Shop.App.Main", 10 * ms);
    builder.process(11, "noisy")
        .write(recording::EventsRecord{all_events})
        .sample("A.T.M [E]", {ValueKind::exceptions, 1});
    builder.save(folder / "two");
    EXPECT_EQ(run("diff two two --by exception --process shop --fail-above 5").code, 0);
    EXPECT_EQ(run("diff two two --by exception --process noisy --ignore '*.M' --fail-above 5").code, 1);
}

TEST_F(EventReports, PausesAndCompilationsFollowTheFilters) {
    save("gc", [](SickProgram program) {
        program.collects(1000, 10 * ms).collects(2000, 30 * ms).works("Shop.App.Main", 10 * ms);
        program.process.write(recording::CollectionRecord{5'000'000, 40 * ms, 3, 2, true, "large allocation"})
            .write(recording::CollectionRecord{5'500'000, 20 * ms, 3, 2, true, "large allocation"})
            .write(recording::CompilationRecord{100, 2 * ms})
            .write(recording::CompilationRecord{6'000'000, 3 * ms});
    });
    EXPECT_THAT(run("report gc").output, HasSubstr("\nGC: 3 collections paused the program for 100 ms (1.0%), 40.0 ms "
                                                   "at the longest: 1 of gen 2 in the background "
                                                   "(large allocation) for 60.0 ms, 2 of gen 0 (small allocation) for "
                                                   "40.0 ms\nJIT: 2 methods compiled in 5.00 ms\n"));
    EXPECT_THAT(run("info gc").output,
                HasSubstr("\n             2 of gen 0 (small allocation) for 40.0 ms\n  JIT        2 methods"));
    expect_json("report gc --from 1.5s --to 3s", "/gc",
                R"({"collections": 1, "pause_ns": 30000000, "longest_pause_ns": 30000000, "kinds": [
        {"generation": 0, "background": false, "reason": "small allocation", "collections": 1, "pause_ns": 30000000, "longest_pause_ns": 30000000}]})");
    expect_json("report gc --from 1s", "/jit", R"({"methods": 1, "time_ns": 3000000})");
    expect_json("report gc shop.clrscope --process 99", "/gc", "null");
}

TEST_F(EventReports, LinesCountRecursionOnceAndTakeInInlinedCopies) {
    save("lines", [](SickProgram program) {
        program.works("Shop.Tree.Sum:9 Shop.Tree.Sum:9 Shop.Tree.Sum:7", 600 * ms)
            .works("Shop.App.Main ^Shop.Tree.Sum:7", 300 * ms);
        program.works("Shop.Tree.Sum System.Math.Max libc!fmax", 100 * ms);
    });
    EXPECT_THAT(run("report lines --lines '*.Sum'").output, EndsWith(R"(
 Self          Total          Line
                              Shop.Tree.Sum()
90.0%  900 ms  90.0%  900 ms    /src/Tree.cs:7
    -          60.0%  600 ms    /src/Tree.cs:9
    -          10.0%  100 ms    [no line]
)"));
    expect_json(
        "report sick --by alloc --lines 'Shop.Page.Render()'", "/lines",
        R"j([{"name": "Shop.Page.Render()", "file": "/src/Page.cs", "line": 30, "self": 9437184000, "total": 9437184000}])j");
    EXPECT_THAT(run("report lines --lines '*.Main'").output, HasSubstr("the PDB of ShopLib"));
    EXPECT_THAT(run("report lines --lines '*.Max'").output, HasSubstr("The framework comes without PDBs"));
    EXPECT_THAT(run("report lines --lines '*fmax'").output, HasSubstr("Native code"));
    EXPECT_THAT(run("report lines --lines Sum").output, HasSubstr("--lines Sum matches no sampled method"));
    EXPECT_THAT(report("--by wall --lines '*.Monitor.Wait'"), HasSubstr("wall is charged to a caller"));
    expect_json("report lines --focus 'Shop.Tree.Sum()'", "/total", "1000000000");
    EXPECT_EQ(run("report lines --lines '*' --group-by type").code, 2);
    run("export lines -o a.folded");
    EXPECT_THAT(run("report a.folded --lines '*'").messages, HasSubstr("--lines needs a recording"));
}

TEST_F(EventReports, EachFindingsCommandRunsAndShowsItsMethod) {
    std::filesystem::rename(folder / "sick", folder / "-it's sick");
    const auto findings = nlohmann::json::parse(run("report --json -- \"-it's sick\"").output).at("findings");
    ASSERT_EQ(findings.size(), 5);
    for (const auto& finding : findings) {
        const Outcome outcome = run(finding["command"].get<std::string>().substr(std::strlen("clrscope")));
        EXPECT_EQ(outcome.code, 0) << outcome.messages;
        EXPECT_THAT(outcome.output, HasSubstr(finding["method"].get<std::string>()));
        EXPECT_THAT(outcome.output, Not(HasSubstr(finding["title"].get<std::string>() + "\n")));
    }
}

TEST_F(EventReports, FindingsOpenAReportAndCloseASummary) {
    const std::string text = report("");
    EXPECT_LT(text.find("\nLeak\n"), text.find("PID"));
    testing::internal::CaptureStderr();
    EXPECT_TRUE(print_summary(folder / "sick"));
    EXPECT_THAT(testing::internal::GetCapturedStderr(), EndsWith(" --by heap --focus Shop.Log.Remember\n"));
}

TEST_F(EventReports, ARecordingWithoutCpuSamplesSpeaksOfNone) {
    save(
        "bare", [](SickProgram program) { program.allocates("Shop.Log.Add [A]", 1000).process.usage(700 * ms); },
        Events::alloc | Events::exception);
    const std::string text = run("report bare").output + run("info bare").output + run("report bare --threads").output;
    EXPECT_THAT(text, HasSubstr(" 10  700 ms "));
    EXPECT_THAT(text, HasSubstr("Totals     0.98 KB allocated, 0 exceptions\n"));
    for (const char* word : {"note:", "Coverage", "Samples", "Kernel"}) EXPECT_THAT(text, Not(HasSubstr(word)));
    EXPECT_THAT(run("report bare --by exception").output, EndsWith("note: No exception was thrown.\n"));
    EXPECT_THAT(run("report bare --ignore '*'").output,
                EndsWith("Nothing of the metric 'alloc' passes the filters.\n"));
}

TEST_F(EventReports, SitesFitATerminalAndStayHarmless) {
    save("long", [](SickProgram program) {
        program.contends("Shop.T\x1b.M" + std::string(90, 'x') + ":7 System.Y\x1b.N", 10'000 * ms)
            .contends("Shop.T.M:8 System.Y\x1b.N" + std::string(90, 'x'), ms);
    });
    const Selection selection = load_selection({{folder / "long"}, "lock"}).value();
    for (size_t width = 40; width < 140; ++width) {
        const std::string text = report_text(selection, make_report(selection, {}).value(), {.width = width});
        EXPECT_THAT(text, Not(HasSubstr("\x1b")));
        for (const std::string& line : fixtures::split(text.substr(text.find("Waited in")), '\n'))
            EXPECT_LE(columns_of(line), width) << line;
    }
}

TEST_F(EventReports, ADiffKnowsEachMetricsNoise) {
    const auto with = [](uint64_t times) {
        return [times](SickProgram program) {
            for (uint64_t i = 0; i < 10 + times; ++i)
                program.process.sample("Shop.Small.New [A]", {ValueKind::allocated_bytes, 102'400});
            program.process.sample("Shop.Large.New libcoreclr!new [B]", {ValueKind::allocated_bytes, times * 50 * mb});
            program.process.sample("Shop.Api.Get libc!read", {ValueKind::blocked_ns, times * 1000 * ms});
            program.process.sample("Shop.Api.Get libc!futex", {ValueKind::lock_ns, times * ms});
            if (times == 2) program.process.sample("Shop.Api.Get [E]", {ValueKind::exceptions, 1});
        };
    };
    save("old", with(1));
    save("new", with(2));
    const std::string text = run("diff old new --by alloc").output;
    EXPECT_THAT(text, HasSubstr("from 51.1 MB to 101 MB"));
    EXPECT_THAT(text, HasSubstr("100 MB     Shop.Large.New()\n"));
    EXPECT_THAT(text, HasSubstr("100 MB     [B]\n"));
    EXPECT_THAT(text, HasSubstr("~  Shop.Small.New()\n"));
    // Three times the root of 300 looks, of 10 ms each.
    expect_json(
        "diff old new --by wall", "/methods/0",
        R"j({"name": "Shop.Api.Get()", "old": 1000000000, "new": 2000000000, "noise": 519615242, "within_noise": false})j");
    expect_json("diff old new --by lock", "/total/noise", "0");
    EXPECT_THAT(run("diff old new --by alloc --fail-above 5").messages,
                HasSubstr("report new --by alloc --callers 'Shop.Large.New()'"));
    EXPECT_EQ(run("diff old new --by exception --fail-above 5").code, 1);
    EXPECT_EQ(run("diff new old --by exception --fail-above 5").code, 0);
    EXPECT_EQ(run("diff old old --by exception --fail-above 5 --focus Typo").code, 1);
}

}  // namespace
}  // namespace clrscope::cli
