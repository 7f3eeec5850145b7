// What the buffer keeps of events when nobody drains it.
#include "agent/events/event_buffer.h"

#include <gtest/gtest.h>

#include <vector>

namespace clrscope::agent {
namespace {

class EventBufferTest : public testing::Test {
protected:
    std::vector<RawEvent> taken() {
        std::vector<RawEvent> events;
        buffer_.take();
        buffer_.for_each_taken([&](const RawEvent& event) { events.push_back(event); });
        return events;
    }

    Doorbell doorbell_;
    Losses losses_;
    EventBuffer buffer_{doorbell_, losses_};
};

TEST_F(EventBufferTest, AStormLeavesRoomForTheStackOfANewPath) {
    const std::string long_name(1000, 'x');
    for (uint32_t each = 0; each < exact_stacks_a_second; ++each) buffer_.note_allocation({long_name, 8, 8});
    buffer_.note_allocation({long_name, 800, 800});
    const std::vector<RawEvent> events = taken();
    ASSERT_EQ(events.size(), exact_stacks_a_second + 1);
    EXPECT_EQ(events.rbegin()[1].size, sizeof(RawEvent));
    EXPECT_GT(events.back().size, sizeof(RawEvent));
    EXPECT_EQ(events.rbegin()[1].type_hash, events.back().type_hash);
}

}  // namespace
}  // namespace clrscope::agent
