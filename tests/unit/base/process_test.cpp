// Names of programs, and what /proc says about this process.
#include "base/process.h"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "base/linux/proc.h"

namespace clrscope {
namespace {

using Parts = std::vector<std::string>;

TEST(ProgramName, IsTheAssemblysOrTheExecutables) {
    EXPECT_EQ(program_name({}), "");
    EXPECT_EQ(program_name({"./bin/Shop.Web", "other.dll"}), "Shop.Web");
    EXPECT_EQ(program_name({"/usr/bin/dotnet", "bin/Shop.Web.dll", "other.dll"}), "Shop.Web");
    EXPECT_EQ(program_name({"dotnet", "old.exe"}), "old");
    EXPECT_EQ(program_name({"dotnet", "exec", "--runtimeconfig", "a.json", "--depsfile", "b.json", "c.dll"}), "c");
    EXPECT_EQ(program_name({"dotnet", "--roll-forward", "Major", "app.dll"}), "app");
}

TEST(ProgramName, IsDotnetWhenItRunsNoAssembly) {
    for (const char* line : {"dotnet", "dotnet exec", "dotnet test tests.dll", "dotnet --depsfile"}) {
        EXPECT_EQ(program_name(split(line, ' ')), "dotnet") << line;
    }
}

TEST(Split, KeepsEmptyPartsExceptAfterALastSeparator) {
    EXPECT_EQ(split("", ','), Parts{});
    EXPECT_EQ(split("a", ','), Parts{"a"});
    EXPECT_EQ(split(",", ','), Parts{""});
    EXPECT_EQ(split(",a,,b,", ','), (Parts{"", "a", "", "b"}));
    EXPECT_EQ(split(std::string_view("a b\0\0", 5), '\0'), (Parts{"a b", ""}));
}

TEST(Process, ANameThatLooksLikeOtherFieldsMisleadsNothing) {
    const uint64_t start = start_ticks_of(getpid());
    std::array<char, 16> name{};
    prctl(PR_GET_NAME, name.data());
    prctl(PR_SET_NAME, ") 1\nState:\tZ (");
    EXPECT_NE(start, 0U);
    EXPECT_EQ(start_ticks_of(getpid()), start);
    EXPECT_TRUE(is_running(getpid()));
    EXPECT_EQ(thread_name_of(0, getpid()), ") 1\nState:\tZ (");
    prctl(PR_SET_NAME, name.data());
}

TEST(Process, OneThatHasExitedIsNotRunningEvenBeforeItIsCollected) {
    const Pid child = fork();
    if (child == 0) _exit(0);
    siginfo_t ending{};
    ASSERT_EQ(waitid(P_PID, child, &ending, WEXITED | WNOWAIT), 0);
    EXPECT_FALSE(is_running(child));
    EXPECT_EQ(status_of(child, "PPid"), Parts{std::to_string(getpid())});
    waitpid(child, nullptr, 0);
    EXPECT_EQ(status_of(child, "PPid"), Parts{});
}

}  // namespace
}  // namespace clrscope
