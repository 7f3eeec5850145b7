// Carries a runtime's events, with copies of their stacks, to the thread that writes the recording.
//
// The program's threads take no lock here and allocate nothing.
#pragma once

#include <atomic>

#include "agent/events/raw_event.h"
#include "agent/losses.h"
#include "agent/swap_buffer.h"
#include "clrscope/function_ref.h"

namespace clrscope::agent {

// So many of each kind in a second have their stacks copied. Later ones are chosen by lot, ever more rarely.
constexpr uint32_t exact_stacks_a_second = 10'000;

struct SampledObject {
    std::string_view type;
    uint64_t size = 0;
    uint64_t bytes = 0;  // that it stands for
    WeakHandle handle{};
    bool is_born_old = false;
};

class EventBuffer {
public:
    // Throws std::bad_alloc.
    EventBuffer(Doorbell& filling_up, Losses& losses);

    // Each is called on the thread that it happens to. False if the event is lost, and its handle still the caller's.
    bool note_allocation(const SampledObject& object);
    void note_exception(std::string_view type);
    void begin_wait();
    void end_wait();
    // These nest.
    void begin_compilation();
    void end_compilation();
    // Around the program's own code where the runtime calls it, as Mono calls initialisers while it compiles.
    void begin_invocation();
    void end_invocation();

    // Safe while other threads are stopped anywhere.
    void note_suspension(bool is_on) { is_suspending_ = is_on; }
    void note_pause(const Collection& collection, uint64_t from_ns, uint64_t until_ns);
    // Whatever it found dead has lost its handle's target by now.
    void note_collection_end(const Collection& collection, uint64_t began_at_ns);

    // For one thread. The first sets aside all events so far, and the second visits them.
    void take();
    void for_each_taken(FunctionRef<void(const RawEvent&)> visit);

private:
    struct Second {
        std::atomic<uint64_t> number = 0;
        std::atomic<uint32_t> events = 0;
        std::atomic<uint32_t> new_paths = 0;
        std::atomic<uint64_t> waited_ns = 0;  // for room, by all threads
    };

    bool add(const RawEvent& event);
    bool add_with_stack(RawEvent event, std::string_view type, uint64_t object_size = 0);
    bool copy_origin(const RawEvent& event, std::string_view type, const Registers& registers, AddressRange stack,
                     size_t room);
    Second& second_of(EventKind kind) { return seconds_[static_cast<size_t>(kind)]; }
    uint32_t place_in_second(const RawEvent& event);
    void wait_for_room(uint64_t now_ns);

    SwapBuffer blocks_;
    Losses& losses_;
    const uint64_t made_at_ns_;
    std::array<Second, 3> seconds_;  // by kind
    std::array<std::atomic<uint64_t>, 2048> copied_paths_{};
    std::atomic<bool> is_suspending_ = false;
    Bytes taken_;
    uint64_t was_large_at_ns_ = 0;
    int halves_to_shrink_ = 0;
};

// Seeded differently on each thread.
uint64_t thread_random();

}  // namespace clrscope::agent
