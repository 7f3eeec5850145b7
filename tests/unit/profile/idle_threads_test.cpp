// Hiding the time that threads wait for work.
#include "profile/idle_threads.h"

#include <gtest/gtest.h>

#include "profile/filter.h"
#include "profile/recording_builder.h"

namespace clrscope::profile {
namespace {

constexpr const char* pool_worker =
    "libc.so.6!clone libcoreclr.so!start System.Threading.Thread.StartCallback "
    "System.Threading.PortableThreadPool.WorkerThread.WorkerThreadStart ";
constexpr const char* parked_on_semaphore =
    "System.Threading.LowLevelLifoSemaphore.Wait libcoreclr.so!wait libc.so.6!futex";

// 5 ns blocked and 2 running, in frames that stand between spaces.
Profile profile_waiting_in(const std::string& stack, const std::string& thread) {
    Profile profile;
    profile.processes.emplace_back();
    profile.threads.push_back({0, 1, thread});
    for (const std::string& name : fixtures::split(stack, ' ')) {
        const size_t bang = name.find('!');
        const FrameKind kind = bang == std::string::npos ? FrameKind::managed : FrameKind::native;
        profile.functions.push_back(name == "[unknown]" ? Function::bracketed(FrameKind::unknown)
                                                        : Function{kind, name, name, name.substr(0, bang)});
        const auto index = static_cast<Index>(profile.frames.size());
        profile.frames.push_back({index});
        profile.stacks.push_back({index, index});
    }
    const Sample sample{0, 0, static_cast<Index>(profile.frames.size())};
    profile.add_event(sample, Metric::blocked, 5);
    profile.add_event(sample, Metric::wall, 2);
    return profile;
}

bool is_hidden_as_idle(const std::string& stack, const std::string& thread = "") {
    Profile profile = profile_waiting_in(stack, thread);
    hide_idle_time(profile);
    return profile.total(Metric::blocked) == 0;
}

TEST(IdleThreads, TheFilterHidesOnlyBlockedTimeAndTellsHowMuch) {
    Profile profile = profile_waiting_in(std::string(pool_worker) + parked_on_semaphore, "");
    ASSERT_TRUE(apply_filter(profile, {.idle = true}));
    EXPECT_EQ(profile.total(Metric::wall), 7);
    ASSERT_TRUE(apply_filter(profile, {.managed_only = true}));
    EXPECT_EQ(profile.total(Metric::wall), 2);
    EXPECT_EQ(profile.hidden_idle_ns, 5);
}

TEST(IdleThreads, APoolThreadThatHasWorkIsNotIdle) {
    for (const char* work : {"System.Threading.ThreadPoolWorkQueue.Dispatch ", "Shop.Cart.Save "})
        EXPECT_FALSE(is_hidden_as_idle(std::string(pool_worker) + work + parked_on_semaphore, ".NET TP Worker"))
            << work;
    EXPECT_FALSE(is_hidden_as_idle("libc.so.6!clone mono!start Shop.Cart.Save libc.so.6!futex", "Thread Pool Wor"));
}

TEST(IdleThreads, TheProgramsOwnThreadsAreNotIdle) {
    EXPECT_FALSE(
        is_hidden_as_idle("libc.so.6!clone libcoreclr.so!start System.Threading.WaitHandle.WaitOne libc.so.6!futex"));
    EXPECT_FALSE(is_hidden_as_idle("libc.so.6!clone libshop.so!loop libc.so.6!poll"));
    EXPECT_FALSE(is_hidden_as_idle("mono!_start libc.so.6!start mono!wait_for_other_threads libc.so.6!futex"));
    EXPECT_FALSE(is_hidden_as_idle("dotnet!main libcoreclr.so!wait_for_other_threads libc.so.6!futex"));
}

TEST(IdleThreads, TheRuntimesThreadsAreIdleUntilTheyRunManagedCode) {
    EXPECT_TRUE(is_hidden_as_idle("libc.so.6!clone libcoreclr.so!finalizer libc.so.6!futex"));
    EXPECT_TRUE(is_hidden_as_idle("ntdll.dll!start kernel32.dll!thunk coreclr.dll!gc ntdll.dll!wait"));
    EXPECT_TRUE(is_hidden_as_idle("libc.so.6!clone mono!worker libc.so.6!futex", "Thread Pool Wor"));
    EXPECT_FALSE(is_hidden_as_idle("libc.so.6!clone libcoreclr.so!finalizer Shop.Cart.Finalize libc.so.6!futex",
                                   ".NET Finalizer"));
}

TEST(IdleThreads, WithoutAStackOnlyThreadsThatNeverDoTheProgramsWorkAreIdle) {
    EXPECT_TRUE(is_hidden_as_idle("[unknown]", ".NET Server GC"));
    EXPECT_FALSE(is_hidden_as_idle("[unknown]", ".NET TP Worker"));
    EXPECT_FALSE(is_hidden_as_idle("[unknown] libc.so.6!futex", "Thread Pool Wor"));
}

}  // namespace
}  // namespace clrscope::profile
