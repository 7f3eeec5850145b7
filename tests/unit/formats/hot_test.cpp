// The files of the `hot` format.
#include "formats/hot.h"

#include "profile/stack_sums.h"

namespace clrscope::formats {
namespace {

using namespace fixtures;

TEST(Hot, WritesAListAndFourTreesInTicks) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    app.user("A.T.Main A.T.Fib A.T.Fib", 1 * ms).user("A.T.Main A.T.Fib", 1 * ms).user("A.T.Main A.T.Io", 3 * ms);
    app.kernel("A.T.Main", 3 * ms + 50);
    const ScratchFolder folder;
    ASSERT_TRUE(write_hot(profile_of(recording), folder / "new/hot"));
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
    ASSERT_TRUE(write_hot(profile_of(recording), folder / ""));
    const auto lines = split(read_file(folder / "Result.HotFunctions.txt").value(), '\n');
    EXPECT_EQ(lines.size(), 101);
    EXPECT_EQ(lines.at(1), "150\tZ.T.Main()");
    EXPECT_EQ(read_file(folder / "Result.HotTree.KernelTime.txt").value(), "100.00% All (0)\n");
}

}  // namespace
}  // namespace clrscope::formats
