// What a watched method calls. But for learn_types and a thread's first call, they take no lock and allocate nothing.
#include "agent/values/watch_probes.h"

#include <cstring>
#include <new>

#include "agent/system.h"
#include "agent/thread_slot.h"
#include "agent/values/watch_state.h"
#include "base/compiler.h"
#include "base/last_error.h"
#include "base/pages.h"

namespace clrscope::agent {

// A stack of open calls follows it. Arguments are copied at once, since the method may change what they refer to.
struct alignas(OpenCall) ThreadCalls {
    uint8_t* top;
    uint8_t* prepared_end;
    // Noting a value can run managed code, which may be watched too. Calls under this frame are left alone.
    const void* noting_frame;
    uint64_t epoch;
    MissingTypes missing;
    StackBounds stack;

    // `wanted`, or what is left if that is less.
    size_t room_above(const void* place, size_t wanted) {
        const auto* const start = static_cast<const uint8_t*>(place);
        if (start + wanted > prepared_end) [[unlikely]]
            prepare_more(wanted);
        return std::min<size_t>(prepared_end - start, wanted);
    }

    CLRSCOPE_RARELY_CALLED void prepare_more(size_t wanted) {
        const size_t left = reinterpret_cast<uint8_t*>(this) + room_for_open_calls - prepared_end;
        if (left != 0 && prepare_pages(prepared_end, std::min(wanted, left))) prepared_end += std::min(wanted, left);
    }
};

namespace {

constexpr size_t most_nodes_in_a_value = 2048;
// A round finds the types of one more level of objects, or a full list of them.
constexpr uint16_t most_attempts = 32;

using CallsOfThread = ThreadSlot<ThreadCalls>;

CLRSCOPE_RARELY_CALLED ThreadCalls* map_thread_calls() {
    constexpr size_t first_size = 4096;
    const LastErrorKept kept;
    static const AtThreadExit release([](void* memory) {
        if (CallsOfThread::get() == memory) CallsOfThread::set(nullptr);
        release_pages(memory, room_for_open_calls);
    });
    auto* const memory = static_cast<uint8_t*>(reserve_pages(room_for_open_calls));
    if (!memory) return nullptr;
    if (prepare_pages(memory, first_size) &&
        CallsOfThread::set(new (memory) ThreadCalls{memory + sizeof(ThreadCalls), memory + first_size})) {
        release.set(memory);
    } else {
        release_pages(memory, room_for_open_calls);
    }
    return CallsOfThread::get();
}

CLRSCOPE_ALWAYS_INLINE void begin_noting(OpenCall& call, const void* frame) {
    call.attempts = 0;
    call.thread->noting_frame = frame;
    call.thread->missing.count = 0;
    call.thread->epoch = watch_state.known.get()->epoch();
}

bool must_note_again(OpenCall& call) {
    if (call.thread->missing.count != 0 && call.attempts++ < most_attempts) {
        call.nodes = call.nodes_at_entry;
        return true;
    }
    call.thread->noting_frame = nullptr;
    return false;
}

bool take_one(std::atomic<int64_t>& left) {
    for (int64_t now = left.load(std::memory_order_relaxed); now > 0;) {
        if (left.compare_exchange_weak(now, now - 1)) return true;
    }
    return false;
}

bool is_wanted(OpenCall& call) {
    if (watch_state.wants_only_thrown.get() && call.ending != channel::Ending::threw) return false;
    // A thread can move to a processor whose clock is a little behind.
    call.duration = std::max<Ticks>(TraceClock::processor_ticks() - call.started_at, 0);
    if (call.watch != watch_state.watch.get() || call.duration < watch_state.slower_than.get()) return false;
    if (watch_state.calls_left.load(std::memory_order_relaxed) <= 0) return false;
    if (call.has_values && take_one(watch_state.allowance)) return true;
    watch_state.over_the_rate.fetch_add(1, std::memory_order_relaxed);
    return false;
}

}  // namespace

OpenCall* begin_call(const WatchedMethod* method) noexcept {
    const uint64_t watch = watch_state.watch.get();
    if (watch == 0 || !trace_clock.is_running()) return nullptr;
    ThreadCalls* thread = CallsOfThread::get();
    if (!thread) thread = map_thread_calls();
    const void* const frame = CLRSCOPE_FRAME_ADDRESS();
    if (thread && std::less()(frame, thread->noting_frame)) return nullptr;
    if (!thread || thread->room_above(thread->top, sizeof(OpenCall)) < sizeof(OpenCall)) {
        ++watch_state.without_room;
        return nullptr;
    }
    auto* const call = new (thread->top) OpenCall;
    call->method = method;
    call->thread = thread;
    call->watch = watch;
    call->nodes = call->nodes_at_entry = 0;
    // Over the cap, a call is only timed, to be counted if the filters want it.
    call->has_values = watch_state.allowance.load(std::memory_order_relaxed) > 0;
    begin_noting(*call, frame);
    return call;
}

void note_value(OpenCall* call, uint32_t slot, const void* place, TypeHandle type) noexcept {
    if (!call->has_values) return;
    CapturedNode* const head = call->values() + call->nodes;
    const size_t room = call->thread->room_above(head, most_nodes_in_a_value * sizeof *head) / sizeof *head;
    if (room < 2) return;
    head->length = slot;
    Capture capture({head + 1, room - 1},
                    {watch_state.depth.get(), watch_state.items.get(), watch_state.characters.get()},
                    {watch_state.boxed_value.get(), watch_state.array_length.get(), watch_state.is_handle.get()},
                    *watch_state.known.get(), call->thread->missing, call->thread->stack);
    const Slot& noted = call->method->slots[slot];
    capture.variable(noted.type, type, noted.is_by_ref, place);
    call->nodes = static_cast<uint32_t>(capture.end() - call->values());
}

int32_t start_call(OpenCall* call) noexcept {
    if (must_note_again(*call)) return 1;
    call->nodes_at_entry = call->nodes;
    call->thread->top = reinterpret_cast<uint8_t*>(call) + call->size();
    call->started_at = TraceClock::processor_ticks();
    return 0;
}

int32_t end_call(OpenCall* call, channel::Ending ending) noexcept {
    if (!call) return 0;
    call->ending = ending;
    call->thread->top = reinterpret_cast<uint8_t*>(call);
    if (!is_wanted(*call)) return 0;
    begin_noting(*call, CLRSCOPE_FRAME_ADDRESS());
    return 1;
}

int32_t keep_call(OpenCall* call) noexcept {
    if (must_note_again(*call)) return 1;
    if (!take_one(watch_state.calls_left)) return 0;
    SwapBuffer& buffer = *watch_state.kept_calls.get();
    uint8_t* const block = buffer.reserve(call->size());
    if (!block) {
        ++watch_state.calls_left;
        ++watch_state.without_room;
        return 0;
    }
    const LastErrorKept kept;
    call->os_thread = static_cast<uint32_t>(current_thread_id());
    read_own_thread_name(call->thread_name);
    std::memcpy(block, call, call->size());
    buffer.commit(block, call->size());
    // The exception may be about to end the program.
    if (call->ending == channel::Ending::threw) run_doorbell.ring();
    return 0;
}

void abandon_call(OpenCall* call) noexcept {
    if (call) call->thread->top = reinterpret_cast<uint8_t*>(call);
}

void learn_types(OpenCall* call) noexcept {
    const LastErrorKept kept;
    ThreadCalls& thread = *call->thread;
    const KnownTypes& known = *watch_state.known.get();
    const auto handles = std::span(thread.missing.handles).first(std::exchange(thread.missing.count, 0));
    try {
        watch_state.types.get()->learn(handles, thread.epoch);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the values stay unread
    }
    const bool has_learnt = std::ranges::any_of(handles, [&](TypeHandle handle) { return known.find(handle); });
    if (!has_learnt && thread.epoch == known.epoch()) call->attempts = most_attempts;
    thread.epoch = known.epoch();
}

}  // namespace clrscope::agent
