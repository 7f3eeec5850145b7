// Each finding: what sets it off, whom it blames, and the healthy program that looks most like it.
#include "analysis/findings.h"

#include <gmock/gmock.h>

#include "analysis/symptoms.h"
#include "profile/filter.h"
#include "profile/from_recording.h"

namespace clrscope::analysis {
namespace {

using namespace fixtures;
using recording::Events;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Findings : public testing::Test {
protected:
    std::vector<Finding> found(Period period = {}) {
        profile::Profile profile;
        EXPECT_TRUE(add_recording(profile, recording.save(path)));
        EXPECT_TRUE(apply_filter(profile, {.from_ns = period.from_ns, .to_ns = period.to_ns}));
        return findings(profile, period);
    }

    // "KIND METHOD:LINE"
    std::vector<std::string> blamed(Period period = {}) {
        std::vector<std::string> lines;
        for (const Finding& each : found(period))
            lines.push_back(std::string(name_of(each.kind)) + " " + each.method + ":" + std::to_string(each.line));
        return lines;
    }

    ScratchFolder folder;
    std::string path = folder / "a.clrscope";
    RecordingBuilder recording;
};

TEST_F(Findings, NameFiveFaultsThatOccurTogetherWithTheirFigures) {
    SickProgram(recording).has_every_fault();
    ASSERT_THAT(blamed(), ElementsAre("sync-over-async Shop.Rates.Convert():10", "lock Shop.Stock.Reserve():20",
                                      "allocation Shop.Page.Render():30", "exceptions Shop.Import.Parse():50",
                                      "leak Shop.Log.Remember():40"));
    const std::vector<Finding> all = found();
    EXPECT_NEAR(all[0].figure, 4, 1e-6);
    EXPECT_NEAR(all[1].figure, 3, 1e-6);
    EXPECT_NEAR(all[2].figure, 1000 * mb, 1);
    EXPECT_EQ(all[3].text,
              "2,000 exceptions a second take 25.0% of the CPU time; 100.0% are thrown in Shop.Import.Parse() at "
              "Import.cs:50 (chiefly System.FormatException).");
    EXPECT_NEAR(all[4].figure, 10 * mb, 1);
    EXPECT_EQ(all[4].type, "System.Byte[]");
    EXPECT_EQ(all[4].file, "/src/Log.cs");
    EXPECT_THAT(all[4].command,
                ElementsAre("clrscope", "report", path, "--by", "heap", "--focus", "Shop.Log.Remember"));
}

TEST_F(Findings, AreOfOneProcessAndOfTheTimeAskedFor) {
    SickProgram(recording).works("Shop.App.Main", 1000 * ms);
    SickProgram(recording, all_events, true, 11)
        .process.at_ms(7000)
        .sample("Shop.Stock.Reserve", {recording::ValueKind::lock_ns, 2000 * ms});
    EXPECT_THAT(blamed(), IsEmpty());
    const std::vector<Finding> late = found({6'000'000'000, 8'000'000'000});
    ASSERT_EQ(late.size(), 1);
    EXPECT_EQ(late[0].title, "Lock convoy in shop (11)");
    EXPECT_EQ(late[0].figure, 1);
    EXPECT_THAT(late[0].command,
                ElementsAre("clrscope", "report", path, "--by", "lock", "--process", "11", "--from", "6.000s", "--to",
                            "8.000s", "--focus", "Shop.Stock.Reserve", "--tree", "--managed-only"));
    EXPECT_THAT(blamed({6'600'000'000, 7'500'000'000}), IsEmpty()) << "under a second";
}

TEST_F(Findings, BlameTheProgramRatherThanAPackageWithoutLines) {
    SickProgram(recording).contends("Shop.Api.Post:5 Logging.Sink.Write System.Threading.Monitor.Enter", 10'000 * ms);
    EXPECT_THAT(blamed(), ElementsAre("lock Shop.Api.Post():5"));
}

TEST_F(Findings, ALockNeedsMoreWaitingInTheFrameworkOrBesideMuchWork) {
    SickProgram program(recording);
    program.contends("System.Net.Sockets.Queue.Start System.Threading.Monitor.Enter", 10'000 * ms);
    EXPECT_THAT(blamed(), IsEmpty());
    program.contends("Shop.Stock.Reserve", 3000 * ms);
    EXPECT_THAT(blamed(), ElementsAre("lock Shop.Stock.Reserve():0"));
    program.works("Shop.App.Main", 40'000 * ms);
    EXPECT_THAT(blamed(), IsEmpty());
}

TEST_F(Findings, WallAloneShowsALockButNotASleep) {
    SickProgram(recording, Events::wall)
        .blocks("Shop.App.Main System.Threading.Thread.Sleep libc!nanosleep", 10'000 * ms)
        .blocks("Shop.Stock.Reserve System.Threading.Lock.EnterScope System.Threading.WaitHandle.WaitOne", 10'000 * ms);
    EXPECT_THAT(blamed(), ElementsAre("lock Shop.Stock.Reserve():0"));
}

TEST_F(Findings, WaitingForATaskIsNoFaultOutsideThePoolOrWhereItIsMeant) {
    SickProgram program(recording);
    // Any thread that queues work may wake a worker.
    program.works("Shop.App.Start System.Threading.PortableThreadPool.WorkerThread.MaybeAddWorkingWorker", ms);
    program.blocks("Shop.App.Start" + task_wait, 10'000 * ms).process.thread(2, ".NET TP Worker");
    program.blocks("Shop.App.Main" + task_wait, 10'000 * ms)
        .blocks("Shop.App.Serve Microsoft.AspNetCore.Builder.WebApplication.Run" + task_wait, 10'000 * ms)
        .blocks("Shop.Jobs.Run System.Threading.Tasks.Parallel.For" + task_wait, 10'000 * ms)
        .blocks("Shop.Jobs.Join System.Threading.Tasks.Task.InternalWait Shop.Jobs.Read libc!read", 10'000 * ms);
    EXPECT_THAT(blamed(), IsEmpty());
    // An async stack has lost the pool's own frames.
    program.blocks("Shop.Api.GetAsync Shop.Rates.Convert" + task_wait, 10'000 * ms);
    EXPECT_THAT(blamed(), ElementsAre("sync-over-async Shop.Rates.Convert():0"));
}

TEST_F(Findings, APoolThreadThatBlocksIsFoundEvenIfItsMethodIsInlinedOutOfSight) {
    SickProgram(recording).blocks(pool + task_wait.substr(1), 5000 * ms);
    ASSERT_EQ(found().size(), 1);
    EXPECT_THAT(found()[0].text, HasSubstr("may be inlined there"));
}

TEST_F(Findings, WithCpuSamplesAloneTheySayWhatToRecordNext) {
    SickProgram(recording, Events::cpu | runtime_events, false)
        .works("Shop.App.Main", 5000 * ms)
        .works(pool + "Shop.Rates.Convert" + task_wait, 200 * ms)
        .works("Shop.Import.Parse System.Runtime.EH.DispatchEx libcoreclr!0x10", 1000 * ms)
        .collects_each_second(300 * ms);
    ASSERT_THAT(blamed(),
                ElementsAre("sync-over-async Shop.Rates.Convert():0", "gc :0", "exceptions Shop.Import.Parse():0"));
    const std::vector<Finding> all = found();
    EXPECT_EQ(all[0].command[3], "cpu,wall");
    EXPECT_EQ(all[1].text,
              "10 collections stop the program for 30.0% of the time. Record alloc to see what allocates.");
    EXPECT_THAT(all[1].command, ElementsAre("clrscope", "record", "-e", "cpu,alloc", "--", "dotnet", "my shop.dll"));
    EXPECT_EQ(all[2].command[3], "cpu,exception");
}

TEST_F(Findings, TimeInGcNamesWhatAllocates) {
    SickProgram(recording)
        .collects_each_second(300 * ms)
        .allocates("Shop.Page.Render:30 [A]", 60 * mb)
        .allocates("Shop.Log.Add:7 [B]", 40 * mb);
    ASSERT_THAT(blamed(), ElementsAre("gc Shop.Page.Render():30"));
    EXPECT_THAT(
        found()[0].text,
        HasSubstr(
            "10.0 MB/s, 60.0% of it in Shop.Page.Render() at Page.cs:30 (chiefly A) and 40.0% in Shop.Log.Add()"));
}

TEST_F(Findings, TimeInGcNamesWhatAsksForIt) {
    SickProgram(recording)
        .collects_each_second(300 * ms, 2, "induced")
        .works("Shop.Cache.Trim System.GC.Collect libcoreclr!0x10", 3000 * ms);
    EXPECT_THAT(blamed(), ElementsAre("gc Shop.Cache.Trim():0"));
}

TEST_F(Findings, TimeInGcNamesAnAskerThatOnlyWaits) {
    SickProgram(recording)
        .collects_each_second(300 * ms, 2, "induced")
        .works("libcoreclr!0x20", 3000 * ms)
        .blocks("Shop.Cache.Trim System.GC.Collect libcoreclr!0x10", 3000 * ms);
    ASSERT_THAT(blamed(), ElementsAre("gc Shop.Cache.Trim():0"));
    EXPECT_THAT(found()[0].command, testing::Contains("wall"));
}

TEST_F(Findings, OfSeveralPeriodsPointAtTheirFolder) {
    SickProgram(recording).has_every_fault();
    profile::Profile profile;
    ASSERT_TRUE(add_recording(profile, recording.save(path)));
    profile.processes[0].period.emplace();
    EXPECT_EQ(findings(profile, {}).at(0).command.at(2), path);
    profile.sources.push_back(profile::Source(profile.sources[0]));
    profile.sources[1].path = folder / "b.clrscope";
    EXPECT_EQ(findings(profile, {}).at(0).command.at(2) + "/a.clrscope", path);
}

TEST_F(Findings, OneLongPauseAFewExceptionsAndAllocationInStepWithWorkAreHealthy) {
    SickProgram(recording)
        .collects(9900, 3000 * ms, 2, "induced")
        .throws("Shop.Config.Probe [System.IO.IOException]", 500)
        .works("Shop.Api.Get", 80'000 * ms)
        .allocates("Shop.Api.Get [Quote]", 10'000 * mb);
    EXPECT_THAT(blamed(), IsEmpty());
}

TEST_F(Findings, ALeakIsNotACacheThatFilledAQueueOrGarbage) {
    SickProgram program(recording);
    program.collects(8000, ms)
        .keeps("Shop.Cache.Fill [A]", mb, 0, 3000)
        .keeps("Shop.Cache.Fill [A]", 20'000, 3000)
        .keeps("Shop.Queue.Add [A]", mb, 5000)
        .keeps("Shop.Page.Render [A]", 50 * mb, 8100)
        .keeps("Shop.Small.Add [A]", 10'000);
    EXPECT_THAT(blamed(), IsEmpty());
    program.keeps("Shop.Page.Render [B]", 100'000);
    ASSERT_THAT(blamed(), ElementsAre("leak Shop.Page.Render():0"));
    EXPECT_EQ(found()[0].type, "B");
    EXPECT_THAT(found()[0].text, HasSubstr("--full-gc"));
}

TEST_F(Findings, WhatCollectionsPromoteByChanceIsNoLeakUntilAFullOneKeepsIt) {
    SickProgram program(recording);
    program.collects(9900, ms).allocates("Shop.Page.Render [A]", 2000 * mb).keeps("Shop.Page.Render [A]", 100'000);
    EXPECT_THAT(blamed(), Not(testing::Contains("leak Shop.Page.Render():0")));
    program.collects(9950, ms, 2);
    EXPECT_THAT(blamed(), testing::Contains("leak Shop.Page.Render():0"));
}

TEST_F(Findings, ALeakMayBeginWithALoadThatComesLate) {
    SickProgram(recording).collects(10'000, ms, 2).keeps("Shop.Log.Remember [A]", mb, 3000);
    ASSERT_THAT(blamed(), ElementsAre("leak Shop.Log.Remember():0"));
    EXPECT_NEAR(found()[0].figure, 10 * mb, 1);
}

TEST_F(Findings, ALeakNeedsACollectionAndMustGoOnToTheEnd) {
    SickProgram program(recording);
    program.keeps("Shop.Cache.Fill [A]", mb, 0, 5000).keeps("Shop.Log.Remember [A]", mb);
    EXPECT_THAT(blamed(), IsEmpty());
    program.collects(4900, ms, 2);
    ASSERT_THAT(blamed(), ElementsAre("leak Shop.Log.Remember():0"));
    EXPECT_THAT(found()[0].text, Not(HasSubstr("--full-gc")));
}

}  // namespace
}  // namespace clrscope::analysis
