// The files of the `hot` format.
#include "formats/hot.h"

#include "profile/stack_sums.h"

namespace clrscope::formats {
namespace {

using namespace fixtures;
using profile::Metric;
using recording::Events;
using recording::ValueKind;

TEST(Hot, WritesAListAndFourTreesInTicks) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    app.user("A.T.Main A.T.Fib A.T.Fib", 1 * ms).user("A.T.Main A.T.Fib", 1 * ms).user("A.T.Main A.T.Io", 3 * ms);
    app.kernel("A.T.Main", 3 * ms + 50);
    const ScratchFolder folder;
    ASSERT_TRUE(write_hot(profile_of(recording), Metric::cpu, folder / "new/hot"));
    const auto file = [&](const std::string& name) {
        return read_file(folder / ("new/hot/Result." + name + ".txt")).value();
    };

    EXPECT_EQ(file("HotFunctions"), "Samples\tName\n4\tA.T.Main()\n2\tA.T.Fib()\n1\tA.T.Io()\n1\t[kernel]\n");
    EXPECT_EQ(file("HotTree.Count"),
              "100.00% All (4)\n"
              "\t100.00% A.T.Main() (4)\n"
              "\t\t50.00% A.T.Fib() (2)\n"
              "\t\t\t25.00% A.T.Fib() (1)\n"
              "\t\t25.00% A.T.Io() (1)\n"
              "\t\t25.00% [kernel] (1)\n");
    EXPECT_EQ(file("HotTree.UserTime"),
              "100.00% All (50000)\n"
              "\t100.00% A.T.Main() (50000)\n"
              "\t\t60.00% A.T.Io() (30000)\n"
              "\t\t40.00% A.T.Fib() (20000)\n"
              "\t\t\t20.00% A.T.Fib() (10000)\n");
    EXPECT_EQ(file("HotTree.KernelTime"),
              "100.00% All (30000)\n\t100.00% A.T.Main() (30000)\n\t\t100.00% [kernel] (30000)\n");
    EXPECT_EQ(split(file("HotTree.TotalTime"), '\n').at(2), "\t\t37.50% [kernel] (30000)");
}

TEST(Hot, ListsTheHundredFunctionsOnMostStacks) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    for (int i = 0; i < 150; ++i) app.user("Z.T.Main A.T.M" + std::to_string(i), ms);
    const ScratchFolder folder;
    ASSERT_TRUE(write_hot(profile_of(recording), Metric::cpu, folder / ""));
    const auto lines = split(read_file(folder / "Result.HotFunctions.txt").value(), '\n');
    EXPECT_EQ(lines.size(), 101);
    EXPECT_EQ(lines.at(1), "150\tZ.T.Main()");
    EXPECT_EQ(read_file(folder / "Result.HotTree.KernelTime.txt").value(), "100.00% All (0)\n");
}

TEST(Hot, CountsBlockedThreadsOnlyByWall) {
    RecordingBuilder recording;
    ProcessBuilder& app =
        recording.process().write(recording::EventsRecord{Events::cpu | Events::wall, false, 10 * ms});
    for (int i = 0; i < 30; ++i) app.user("A.T.Work", ms).sample("A.T.Work", {ValueKind::running_ns, ms});
    app.sample("A.T.Sleep", {ValueKind::blocked_ns, 200 * ms});
    // Each is too short for a look of its own.
    for (int i = 0; i < 10; ++i) app.sample("A.T.Sleep a!f" + std::to_string(i), {ValueKind::blocked_ns, 2 * ms});
    const ScratchFolder folder;
    const auto lines = [&](Metric metric, const std::string& name) {
        EXPECT_TRUE(write_hot(profile_of(recording), metric, folder / ""));
        return split(read_file(folder / ("Result." + name + ".txt")).value(), '\n');
    };
    EXPECT_EQ(lines(Metric::cpu, "HotFunctions"), (std::vector<std::string>{"Samples\tName", "30\tA.T.Work()"}));
    EXPECT_EQ(lines(Metric::wall, "HotFunctions").at(1), "22\tA.T.Sleep()");
    EXPECT_EQ(lines(Metric::wall, "HotFunctions").at(2), "3\tA.T.Work()");
    EXPECT_EQ(lines(Metric::blocked, "HotTree.Count").at(0), "100.00% All (22)");
    EXPECT_EQ(lines(Metric::wall, "HotTree.TotalTime").at(0), "100.00% All (300000)");
}

TEST(Hot, RefusesAMetricThatIsNotSampledTime) {
    const ScratchFolder folder;
    for (const auto& [events, cure] :
         {std::pair(Events::cpu, "--by cpu"), {Events::wall, "--by wall"}, {Events::none, "-e cpu"}}) {
        RecordingBuilder recording;
        recording.process().write(recording::EventsRecord{events | Events::alloc});
        const auto written = write_hot(profile_of(recording), Metric::alloc, folder / "hot");
        EXPECT_NE(written.error().cure.find(cure), std::string::npos) << written.error().cure;
    }
    EXPECT_FALSE(std::filesystem::exists(folder / "hot"));
}

}  // namespace
}  // namespace clrscope::formats
