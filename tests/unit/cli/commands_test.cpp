// `report`, `export` and `info` as a script sees them: arguments, JSON and exit codes.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cli/commands_fixture.h"

namespace clrscope::cli {
namespace {

using namespace fixtures;
using testing::HasSubstr;

TEST_F(Commands, ReportJsonHasItsKeysInEveryView) {
    expect_json("report shop.clrscope --top 1", "", R"j({"metric": "cpu", "unit": "ns", "total": 100000000,
        "methods": [{"name": "Shop.Cart.Total()", "self": 40000000, "total": 65000000, "calls": null}],
        "findings": [], "gc": null, "jit": null,
        "processes": [{"pid": 10, "name": "shop", "cpu_ns": 100000000, "included": true, "trace": null}], "notes": []})j");
    const std::string report = "report shop.clrscope --by samples ";
    expect_json(report, "/unit", R"("count")");
    expect_json(report + "--sort total", "/methods/0/name", R"("libc!start")");
    expect_json(report + "--group-by namespace", "/methods/0/name", R"("Shop")");
    expect_json(report + "--tree", "/tree/1",
                R"j({"name": "Shop.App.Main()", "self": 0, "total": 5, "calls": null, "depth": 1})j");
    expect_json(report + "--callers '*write'", "/matches", R"j([{"name": "libc!write", "self": 1, "total": 2,
        "calls": null, "callers": [{"name": "Shop.Cart.Save()", "total": 2, "calls": null}]}])j");
    expect_json(report + "--callees '*write'", "/matches/0/callees",
                R"([{"name": "[kernel]", "total": 1, "calls": null}])");
    expect_json(report + "--threads", "/threads/0", R"({"name": "main", "id": 101, "pid": 10, "total": 5, "calls": null,
        "user_ns": 70000000, "kernel_ns": 10000000, "samples": 5})");
    expect_json(report + "--tiers", "/tiers/0", R"j({"name": "unoptimised", "self": 1,
        "methods": [{"name": "Shop.Cart.Total()", "self": 1, "total": 1, "calls": null}]})j");
}

TEST_F(Commands, FiltersRepeatAndMayComeBeforeTheFiles) {
    expect_json("report --focus '[kernel]' --focus '*gc' shop.clrscope shop.clrscope", "/total", "36000000");
    expect_json("report --ignore 'Json.*' --thread main --process 10 shop.clrscope", "/total", "55000000");
    expect_json("report shop.clrscope --from 200ms --to 0.4", "/total", "35000000");
    expect_json("report shop.clrscope --managed-only --from 700ms", "/methods/0/name", R"("[native]")");
    EXPECT_THAT(run("report shop.clrscope --json --callers x").messages, HasSubstr("--callers x matches no"));
}

TEST_F(Commands, AfterTwoDashesEverythingIsAFile) {
    recording.save(folder / "--tree");
    EXPECT_THAT(run("report -- --tree").output, HasSubstr("40.0%  40.0 ms  65.0%"));
}

TEST_F(Commands, JsonStaysValidAndAsciiWhateverANameHolds) {
    ASSERT_TRUE(write_file(folder / "odd.folded", "a\"\xff\xc2\x9b 1\n"));
    EXPECT_THAT(run("report odd.folded --json").output, HasSubstr(R"("a\"\ufffd\u009b")"));
}

TEST_F(Commands, InfoTellsHowEachProcessWasRecorded) {
    RecordingBuilder full;
    ProcessBuilder& app = full.process({7,
                                        6,
                                        "app",
                                        {"dotnet", "my app.dll"},
                                        "CoreCLR",
                                        "10.0.1",
                                        "linux-x64",
                                        "server",
                                        2,
                                        true,
                                        1'700'000'000'000'000'000,
                                        "0.1.0"});
    app.write(recording::SamplingRecord{recording::Clock::perf_and_timer, 1000, 250});
    app.at_ms(3).user("A.T.M", ms).user("A.T.M", ms).kernel("A.T.M", 4 * ms).at_ms(50).usage(8 * ms, 9000);
    app.write(recording::LossRecord{"full", 2, 2 * ms}).write(recording::NoticeRecord{"Hello."}).end();
    full.save(folder / "full.clrscope");
    expect_json("info full.clrscope", "", R"({"file": "full.clrscope", "format_version": 1, "cut_short": false,
        "damaged": false, "metrics": ["cpu", "user", "kernel", "samples"], "processes": [{"pid": 7, "parent_pid": 6,
        "name": "app", "command": ["dotnet", "my app.dll"], "build_process": false, "runtime": "CoreCLR",
        "runtime_version": "10.0.1", "platform": "linux-x64", "gc_mode": "server", "processors": 2,
        "agent_version": "0.1.0", "attached": true, "start_time": "2023-11-14T22:13:20Z",
        "start_unix_ns": 1700000000000000000, "duration_ns": 50000000, "clock": "perf+timer", "requested_hz": 1000,
        "kernel_tick_hz": 250, "reached_hz": 500.0, "samples": 3, "user_samples": 2, "first_sample_ns": 3000000,
        "cpu_ns": 6000000, "user_ns": 2000000, "kernel_ns": 4000000, "program_cpu_ns": 8000000, "coverage": 0.75,
        "agent_cpu_ns": 9000, "losses": [{"reason": "full", "samples": 2, "cpu_ns": 2000000}], "trace": null,
        "notices": ["Hello."], "events": ["cpu"], "async": false, "totals": {}, "gc": null, "jit": null,
        "own_pid": 7, "period": null, "ended": true}]})");
    EXPECT_EQ(run("info full.clrscope").output, R"(full.clrscope
Format version 1, 1 process, 3 samples

app (7)
  Command    dotnet 'my app.dll'
  Runtime    CoreCLR 10.0.1 on linux-x64, 2 processors
  GC         server
  Recorded   attached at 2023-11-14T22:13:20Z, for 50.0 ms
  Events     cpu
  Clock      perf+timer: user time at the rate asked for, kernel time at the kernel's tick (250 Hz)
  Rate       1,000 Hz asked for, 500 Hz reached in user code
  Samples    3, the first after 3.00 ms
  CPU time   6.00 ms sampled (2.00 ms user, 4.00 ms kernel)
  Coverage   75.0% of the 8.00 ms that the kernel counted
  Agent      version 0.1.0, used 9.00 us of CPU time
  Lost       2 samples (2.00 ms of CPU time): full
  Notice     Hello.
  Ended      cleanly
)");
}

TEST_F(Commands, ACutFileIsANoteAndADamagedOneFailsAfterShowingWhatWasRead) {
    recording.process(11, "second").user("A.T.M", ms).end();
    std::string bytes = read_file(recording.save(folder / "two")).value();
    ASSERT_TRUE(write_file(folder / "cut", bytes.substr(0, bytes.size() - 3)));
    bytes.back() ^= 1;
    ASSERT_TRUE(write_file(folder / "damaged", bytes));
    for (const std::string command : {"report ", "export -o - ", "info "}) {
        const char* content = command == "info " ? "shop (10)" : "Shop.Cart.Total()";
        const Outcome cut = run(command + "cut");
        EXPECT_EQ(cut.code, 0);
        EXPECT_THAT(cut.output + cut.messages, AllOf(HasSubstr("cut short"), HasSubstr(content)));
        const Outcome damaged = run(command + "damaged");
        EXPECT_EQ(damaged.code, 1);
        EXPECT_THAT(damaged.output, HasSubstr(content));
        EXPECT_THAT(damaged.messages, HasSubstr("error: damaged is damaged at byte"));
    }
}

TEST_F(Commands, AnExportReadsBackAsSamples) {
    ASSERT_EQ(run("export shop.clrscope --by samples -o shop.folded").code, 0);
    expect_json("report shop.folded", "/metric", R"("samples")");
    expect_json("report shop.folded --focus Shop.Cart.Total", "/total", "3");
    EXPECT_EQ(run("export shop.folded -o -").output, read_file(folder / "shop.folded").value());
}

TEST_F(Commands, AnInputIsNeverOverwritten) {
    const std::string before = read_file(recording.save(folder / "Result.HotFunctions.txt")).value();
    std::filesystem::create_symlink("Result.HotFunctions.txt", folder / "link.folded");
    for (const std::string output : {"-o link.folded", "--format hot -o ."}) {
        EXPECT_THAT(run("export Result.HotFunctions.txt " + output).messages, HasSubstr("would overwrite the input"));
    }
    EXPECT_EQ(read_file(folder / "Result.HotFunctions.txt").value(), before);
}

TEST_F(Commands, FailuresHaveACauseACureAndTheirExitCode) {
    std::filesystem::create_directory(folder / "empty");
    ASSERT_TRUE(write_file(folder / "a.folded", "a 1\n"));
    const std::vector<std::tuple<const char*, int, const char*>> cases{
        {"frobnicate", 2, "'frobnicate' is not a command"},
        {"report", 2, "no FILE"},
        {"report shop.clrscope --tree --tiers", 2, "only one of"},
        {"report shop.clrscope --top -1", 2, "--top"},
        {"report shop.clrscope --group-by colour", 2, "not one of assembly, namespace, type"},
        {"report shop.clrscope --from soon", 2, "not a length of time"},
        {"report shop.clrscope --from 2 --to 1", 2, "is not before"},
        {"export shop.clrscope", 2, "--output is required"},
        {"export shop.clrscope -o a.json", 2, "several formats end in .json"},
        {"export shop.clrscope --format hot -o -", 2, "is a folder"},
        {"info a b", 2, "one FILE"},
        {"report missing", 1, "cannot read missing: no such file"},
        {"report empty", 1, "is a directory with no recording"},
        {"report shop.clrscope --by alloc", 1, "has no metric 'alloc'"},
        {"report a.folded --threads", 1, "--threads needs a recording"},
        {"report shop.clrscope >/dev/full", 1, "no space left"},
        {"export a.folded -o a.trace.json", 1, "the chromium format needs a recording"},
        {"export shop.clrscope -o no/a.folded", 1, "cannot write no/a.folded"},
        {"export shop.clrscope --format hot -o a.folded", 1, "cannot make the folder"},
        {"export a.folded --format hot -o out", 1, "the hot format needs a recording"},
        {"info a.folded", 1, "not a clrscope recording"},
    };
    for (const auto& [arguments, code, cause] : cases) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.code, code) << arguments;
        EXPECT_THAT(outcome.messages, AllOf(testing::MatchesRegex("error: [^\n]+\n  [A-Z][^\n]+\n"), HasSubstr(cause)));
    }
}

TEST_F(Commands, AReaderThatLeavesEarlyIsNoFailure) {
    std::string lines;
    for (int i = 0; i < 20'000; ++i) lines += "some;long;stack;number" + std::to_string(i) + " 1\n";
    ASSERT_TRUE(write_file(folder / "big.folded", lines));
    EXPECT_EQ(run("export big.folded -o - && echo fine >&2; } 2>said | { true").code, 0);
    EXPECT_EQ(read_file(folder / "said").value(), "fine\n");
}

}  // namespace
}  // namespace clrscope::cli
