// Carries a runtime's events, with copies of their stacks, to the thread that writes the recording.
//
// The program's threads take no lock here and allocate nothing.
#include "agent/events/event_buffer.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <new>
#include <thread>
#include <utility>

#include "agent/events/own_registers.h"
#include "agent/sampling/copy_stack.h"
#include "agent/sampling/stack_bounds.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t one_second_ns = 1'000'000'000;
constexpr size_t largest_event_stack = size_t{1} << 20;
constexpr size_t longest_type_name = 1024;
// The rest of a half is for events without stacks, which keep the totals right.
constexpr size_t room_for_stacks = size_t{8} << 20;
// A storm must leave some for new paths, and one of exceptions for the other kinds too.
constexpr size_t room_for_known_paths = size_t{7} << 20;
constexpr size_t room_for_exceptions = size_t{6} << 20;
constexpr size_t room_beyond_the_bell = size_t{8} << 20;
constexpr size_t usual_taken_size = size_t{1} << 20;
constexpr uint32_t most_new_paths_a_second = 1000;
constexpr uint64_t most_waiting_a_second_ns = 100'000'000;

// A compilation, or the program's code that one runs.
struct Stint {
    uint64_t taken_ns = 0;  // by when the next began inside it
    bool is_compilation = false;
};

struct EventThread {
    Pid id = 0;
    StackBounds stack;
    uint64_t random = 0;
    // A compilation that fails on CoreCLR never ends, and so is never written.
    uint32_t open_stints = 0;
    std::array<Stint, 8> stints{};
    uint64_t innermost_since_ns = 0;

    Stint& innermost() { return stints[open_stints % stints.size()]; }
    // An earlier recording may have seen one begin, and not end.
    bool has_stint_since(uint64_t time_ns) const { return open_stints != 0 && innermost_since_ns >= time_ns; }

    void begin_stint(bool is_compilation) {
        account_for_innermost();
        ++open_stints;
        innermost() = {0, is_compilation};
    }

    uint64_t end_stint() {
        account_for_innermost();
        const uint64_t taken_ns = std::exchange(innermost().taken_ns, 0);
        --open_stints;
        return taken_ns;
    }

    void account_for_innermost() {
        const uint64_t now_ns = monotonic_ns();
        innermost().taken_ns += now_ns - std::exchange(innermost_since_ns, now_ns);
    }
};

EventThread& event_thread() {
    static constinit thread_local EventThread own;
    if (own.id == 0) {
        own.id = current_thread_id();
        own.random = monotonic_ns() ^ static_cast<uint64_t>(own.id) << 40;
    }
    return own;
}

// Sizes count by their first three bits. Samples of like size weigh alike, so borrowing a stack then favours none.
uint64_t likeness_of(const RawEvent& event, uint64_t object_size, size_t stack_size) {
    const int dropped_bits = std::max(static_cast<int>(std::bit_width(object_size)) - 3, 0);
    const uint64_t size_class = 8 * static_cast<uint64_t>(dropped_bits) + (object_size >> dropped_bits);
    return event.type_hash ^ (uint64_t{stack_size} << 24 | size_class << 8 | static_cast<uint8_t>(event.kind));
}

// Code without frame pointers cuts the chain short or leads it astray, which only makes the path say less.
uint64_t path_of(uint64_t likeness, Address frame, AddressRange stack) {
    constexpr uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
    constexpr int most_callers = 128;
    for (int count = 0; count < most_callers; ++count) {
        if (frame % sizeof(Address) != 0 || !stack.contains(frame) || !stack.contains(frame + sizeof(Address))) break;
        const auto* const saved = reinterpret_cast<const Address*>(frame);
        likeness = (std::rotl(likeness, 5) ^ saved[1]) * odd_multiplier;
        stack.begin = frame + 1;
        frame = saved[0];
    }
    return likeness;
}

}  // namespace

// SplitMix64.
uint64_t thread_random() {
    uint64_t bits = event_thread().random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

EventBuffer::EventBuffer(Doorbell& filling_up, Losses& losses)
    : blocks_(room_beyond_the_bell, filling_up), losses_(losses), made_at_ns_(monotonic_ns()) {}

bool EventBuffer::note_allocation(const SampledObject& object) {
    return add_with_stack({.kind = EventKind::allocation,
                           .is_born_old = object.is_born_old,
                           .amount = object.bytes,
                           .object = object.handle},
                          object.type, object.size);
}

void EventBuffer::note_exception(std::string_view type) {
    add_with_stack({.kind = EventKind::exception, .amount = 1}, type);
}

// The stack is copied now, and not once the thread holds the lock that others want.
void EventBuffer::begin_wait() { add_with_stack({EventKind::wait_began}, {}); }

void EventBuffer::end_wait() {
    add({.kind = EventKind::wait_ended, .os_thread = event_thread().id, .time_ns = monotonic_ns()});
}

void EventBuffer::begin_compilation() {
    EventThread& thread = event_thread();
    if (!thread.has_stint_since(made_at_ns_)) thread.open_stints = 0;
    thread.begin_stint(true);
}

void EventBuffer::end_compilation() {
    EventThread& thread = event_thread();
    if (!thread.has_stint_since(made_at_ns_) || !thread.innermost().is_compilation) return;
    const uint64_t taken_ns = thread.end_stint();
    add({.kind = EventKind::compilation, .time_ns = thread.innermost_since_ns - taken_ns, .amount = taken_ns});
}

void EventBuffer::begin_invocation() {
    if (EventThread& thread = event_thread(); thread.has_stint_since(made_at_ns_)) thread.begin_stint(false);
}

void EventBuffer::end_invocation() {
    EventThread& thread = event_thread();
    if (thread.has_stint_since(made_at_ns_) && !thread.innermost().is_compilation) thread.end_stint();
}

void EventBuffer::note_pause(const Collection& collection, uint64_t from_ns, uint64_t until_ns) {
    add({.kind = EventKind::pause, .time_ns = from_ns, .amount = until_ns - from_ns, .collection = collection});
}

void EventBuffer::note_collection_end(const Collection& collection, uint64_t began_at_ns) {
    add({.kind = EventKind::collection, .time_ns = began_at_ns, .collection = collection});
}

bool EventBuffer::add(const RawEvent& event) {
    uint8_t* const block = blocks_.reserve(sizeof event);
    if (!block) {
        losses_.add(Loss::events_overflowed, 1, 0);
        return false;
    }
    new (block) RawEvent(event);
    blocks_.commit(block, sizeof event);
    return true;
}

bool EventBuffer::add_with_stack(RawEvent event, std::string_view type, uint64_t object_size) {
    EventThread& thread = event_thread();
    event.os_thread = thread.id;
    event.type_hash = std::hash<std::string_view>()(type);
    event.time_ns = monotonic_ns();
    const uint32_t place = place_in_second(event);
    if (event.kind == EventKind::exception && place < exact_stacks_a_second) wait_for_room(event.time_ns);
    const bool is_chosen = place < exact_stacks_a_second || thread_random() % place < exact_stacks_a_second / 4;

    const auto own_frame = reinterpret_cast<Address>(__builtin_frame_address(0));
    bool is_added = false;
    with_own_registers([&](const Registers& registers) {
        const AddressRange stack = thread.stack.above(registers[stack_register]);
        event.likeness = likeness_of(event, object_size, stack.end - stack.begin);
        event.path = path_of(event.likeness, own_frame, stack);
        // The others on a path borrow its stack, so a new one, as of a method that was compiled anew, needs one.
        std::atomic<uint64_t>& copied = copied_paths_[(event.path >> 32) % copied_paths_.size()];
        const bool is_new = copied != event.path && second_of(event.kind).new_paths++ < most_new_paths_a_second;
        if (!is_chosen && !is_new) return;
        const size_t usual_room = event.kind == EventKind::exception ? room_for_exceptions : room_for_known_paths;
        const size_t room = is_new ? room_for_stacks : usual_room;
        is_added = copy_origin(event, type.substr(0, longest_type_name), registers, stack, room);
        if (is_added && is_new) copied = event.path;
    });
    return is_added || add(event);
}

bool EventBuffer::copy_origin(const RawEvent& event, std::string_view type, const Registers& registers,
                              AddressRange stack, size_t room) {
    const size_t stack_size = std::min(stack.end - stack.begin, largest_event_stack);
    const size_t size = (sizeof(RawEvent) + sizeof(EventOrigin) + type.size() + stack_size + 7) / 8 * 8;
    uint8_t* const block = blocks_.filled() + size <= room ? blocks_.reserve(size) : nullptr;
    if (!block) return false;
    (new (block) RawEvent(event))->size = static_cast<uint32_t>(size);
    auto* const origin = new (block + sizeof(RawEvent)) EventOrigin{registers,
                                                                    {},
                                                                    static_cast<uint32_t>(stack_size),
                                                                    static_cast<uint16_t>(type.size()),
                                                                    stack_size < stack.end - stack.begin};
    read_own_thread_name(origin->thread_name);
    uint8_t* const stack_copy = std::ranges::copy(type, block + sizeof(RawEvent) + sizeof(EventOrigin)).out;
    copy_stack(stack_copy, stack.begin, stack_size);
    blocks_.commit(block, size);
    return true;
}

uint32_t EventBuffer::place_in_second(const RawEvent& event) {
    Second& second = second_of(event.kind);
    const uint64_t number = event.time_ns / one_second_ns;
    if (uint64_t last = second.number; last < number && second.number.compare_exchange_strong(last, number)) {
        second.events = 0;
        second.new_paths = 0;
        second.waited_ns = 0;
    }
    return second.events++;
}

// A burst of exceptions outruns an agent that has no processor just then. A suspension would have to wait for this.
void EventBuffer::wait_for_room(uint64_t now_ns) {
    std::atomic<uint64_t>& waited_ns = second_of(EventKind::exception).waited_ns;
    while (blocks_.filled() >= room_for_exceptions - largest_event_stack && waited_ns < most_waiting_a_second_ns &&
           !is_suspending_) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
        const uint64_t before_ns = std::exchange(now_ns, monotonic_ns());
        waited_ns += now_ns - before_ns;
    }
}

void EventBuffer::take() { taken_ = blocks_.take(); }

void EventBuffer::for_each_taken(FunctionRef<void(const RawEvent&)> visit) {
    if (taken_.size() > 2 * usual_taken_size) {
        was_large_at_ns_ = monotonic_ns();
        halves_to_shrink_ = 2;
    }
    while (!taken_.empty()) {
        const auto& event = *std::launder(reinterpret_cast<const RawEvent*>(taken_.data()));
        taken_ = taken_.subspan(event.size);
        visit(event);
    }
    if (halves_to_shrink_ != 0 && monotonic_ns() - was_large_at_ns_ > 2 * one_second_ns) {
        --halves_to_shrink_;
        blocks_.shrink();
    }
}

}  // namespace clrscope::agent
