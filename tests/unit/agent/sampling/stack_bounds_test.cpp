// How much of a stack may be copied, against the C library's account of it.
#include "agent/sampling/stack_bounds.h"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <thread>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the C library's name
extern "C" void* __libc_stack_end;

namespace clrscope::agent {
namespace {

[[gnu::noinline]] Address current_frame() { return reinterpret_cast<Address>(__builtin_frame_address(0)); }

TEST(StackBounds, TheMainThreadsReachPastItsFirstFrame) {
    const Address here = current_frame();
    const AddressRange range = StackBounds().above(here);
    EXPECT_EQ(range.begin, here);
    EXPECT_GE(range.end, reinterpret_cast<Address>(__libc_stack_end));
    EXPECT_LE(range.end, reinterpret_cast<Address>(program_invocation_name)) << "arguments are not part of it";
}

TEST(StackBounds, AThreadsLieInItsStackAndStopAtTheGuardPage) {
    std::thread([] {
        pthread_attr_t attributes;
        void* lowest = nullptr;
        size_t size = 0;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
        const auto bottom = reinterpret_cast<Address>(lowest);

        StackBounds bounds;
        const AddressRange range = bounds.above(current_frame());
        EXPECT_LE(range.end, bottom + size);
        EXPECT_GT(range.end, bottom + size - 2 * page_size);
        EXPECT_EQ(bounds.above(bottom).end, range.end);
        EXPECT_EQ(bounds.above(bottom - 8).end, bottom - 8) << "a stack that has overflowed";
    }).join();
}

TEST(StackBounds, ACoroutinesEndWithThePageAndDoNotDisturbTheThreads) {
    constexpr size_t size = 64 * page_size;
    static StackBounds bounds;
    static AddressRange found;
    bounds = {};
    const Address thread_end = bounds.above(current_frame()).end;

    void* stack = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ucontext_t thread{};
    ucontext_t coroutine{};
    getcontext(&coroutine);
    coroutine.uc_stack = {.ss_sp = stack, .ss_size = size};
    coroutine.uc_link = &thread;
    makecontext(&coroutine, [] { found = bounds.above(current_frame()); }, 0);
    swapcontext(&thread, &coroutine);

    EXPECT_LT(found.begin - reinterpret_cast<Address>(stack), size);
    EXPECT_EQ(found.end, (found.begin / page_size + 1) * page_size);
    EXPECT_EQ(bounds.above(current_frame()).end, thread_end);
    munmap(stack, size);
}

}  // namespace
}  // namespace clrscope::agent
