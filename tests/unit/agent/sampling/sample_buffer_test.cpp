// Samples pass from many threads to one, whole and in order.
#include "agent/sampling/sample_buffer.h"

#include <gtest/gtest.h>

#include <thread>
#include <vector>

namespace clrscope::agent {
namespace {

TEST(SampleBuffer, ConcurrentWritersLoseAndTearNothing) {
    constexpr uint32_t writers = 4;
    constexpr uint64_t each_writes = 5000;
    const auto content = [](uint32_t writer, uint64_t number) {
        return std::string(number * 37 % 3000, static_cast<char>(number * writers + writer));
    };
    Doorbell filling_up;
    SampleBuffer buffer(filling_up);
    std::atomic<uint32_t> finished = 0;
    std::vector<std::jthread> threads(writers);
    for (uint32_t writer = 0; writer < writers; ++writer) {
        threads[writer] = std::jthread([&, writer] {
            for (uint64_t number = 0; number < each_writes; ++number) {
                const std::string stack = content(writer, number);
                RawSample* sample = nullptr;
                while (!(sample = buffer.reserve(stack.size()))) std::this_thread::yield();
                sample->thread = writer;
                sample->is_partial = false;
                if (number % 500 == 0) std::this_thread::yield();  // so that a drain meets a half-written sample
                sample->time_ns = number;
                std::memcpy(sample->stack(), stack.data(), stack.size());
                buffer.commit(*sample);
            }
            ++finished;
        });
    }

    std::vector<uint64_t> seen(writers);
    size_t wrong = 0;
    for (bool is_last = false; !is_last; filling_up.wait(std::chrono::microseconds(200))) {
        is_last = finished == writers;
        buffer.drain([] {},
                     [&](const RawSample& sample) {
                         const uint64_t number = seen.at(sample.thread)++;
                         const bool is_whole = text_of(sample.snapshot().stack) == content(sample.thread, number);
                         wrong += is_whole && sample.time_ns == number ? 0 : 1;
                     });
    }
    EXPECT_EQ(wrong, 0U);
    EXPECT_EQ(seen, std::vector<uint64_t>(writers, each_writes));
}

TEST(SampleBuffer, WhenFullItRingsAndRefusesUntilDrained) {
    Doorbell filling_up;
    SampleBuffer buffer(filling_up);
    for (int round = 0; round < 3; ++round) {
        std::vector<size_t> written;
        for (const size_t size : {largest_stack_copy, size_t{1000}, size_t{0}}) {
            while (RawSample* sample = buffer.reserve(size)) {
                std::memset(sample->stack(), 0xff, size);
                buffer.commit(*sample);
                written.push_back(size);
            }
        }
        ASSERT_EQ(written.at(0), largest_stack_copy);
        filling_up.wait(std::chrono::hours(1));

        std::vector<size_t> drained;
        buffer.drain([&] { EXPECT_TRUE(drained.empty()); },
                     [&](const RawSample& sample) { drained.push_back(sample.stack_size); });
        EXPECT_EQ(drained, written);
    }
}

}  // namespace
}  // namespace clrscope::agent
