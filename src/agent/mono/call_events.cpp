// Passes Mono's events of calls to the probes of a trace or a watch. A method has no local to keep what its entry gave,
// so each thread has a stack for that.
#include "agent/mono/call_events.h"

#include <pthread.h>

#include <algorithm>
#include <cstdlib>

#include "agent/tracing/probes.h"
#include "agent/values/watch_probes.h"

namespace clrscope::agent {
namespace {

struct EnteredCall {
    const ProbedMethod* method;
    Address frame;
    CallPath* caller;
    const WatchedMethod* watched;
    OpenCall* call;
};

// Not a vector, whose destructor would cost every use a check, and run before the thread's last managed code.
struct EnteredCalls {
    EnteredCall* first;
    EnteredCall* next;
    EnteredCall* limit;
};

constinit thread_local EnteredCalls entered_calls{};

// Without the barrier GCC would look the variable up again at each use.
[[gnu::always_inline]] inline EnteredCalls& own_calls() {
    EnteredCalls* calls = &entered_calls;
    asm("" : "+r"(calls));
    return *calls;
}

// Callbacks differ by less than this in how much stack they take.
constexpr Address callback_frames = 256;

[[gnu::noinline, gnu::cold]] bool make_room(EnteredCalls& calls) {
    static const pthread_key_t key = [] {
        pthread_key_t made = ~0U;
        pthread_key_create(&made, [](void*) { std::free(std::exchange(entered_calls, {}).first); });
        return made;
    }();
    const size_t count = calls.next - calls.first, room = std::max<size_t>(2 * count, 64);
    auto* const moved = static_cast<EnteredCall*>(std::realloc(calls.first, room * sizeof(EnteredCall)));
    if (!moved) return false;
    calls = {moved, moved + count, moved + room};
    pthread_setspecific(key, moved);
    return true;
}

// Mono gives no event for a call that a longjmp or a continuation skips, or that throws out of a filter.
[[gnu::noinline, gnu::cold]] void drop_calls_under(Address frame, EnteredCalls& calls) {
    while (calls.next != calls.first && calls.next[-1].frame + callback_frames < frame) {
        const EnteredCall& dead = *--calls.next;
        leave_probe(dead.caller);
        abandon_call(dead.call);
    }
}

[[gnu::always_inline]] inline EnteredCall* take_call_of(mono::Method method) {
    EnteredCalls& calls = own_calls();
    const auto is_last = [&] {
        return calls.next != calls.first && calls.next[-1].method->handle == reinterpret_cast<uintptr_t>(method.raw());
    };
    if (is_last()) [[likely]]
        return --calls.next;
    drop_calls_under(reinterpret_cast<Address>(__builtin_frame_address(0)), calls);
    return is_last() ? --calls.next : nullptr;
}

class CallValues {
public:
    CallValues(const EnteredCall& entered, const mono::CallContext& context, mono::Object exception = {})
        : entered_(entered), types_(entered.method->types), context_(context), exception_(exception) {}

    void note_until_known(Slot::When when, int32_t (*conclude)(OpenCall*) noexcept) {
        const std::vector<Slot>& slots = entered_.watched->slots;
        for (;; learn_types(entered_.call)) {
            for (uint32_t index = 0; index < slots.size(); ++index) {
                if (slots[index].is_read(when)) note(slots[index], index);
            }
            if (conclude(entered_.call) == 0) return;
        }
    }

private:
    void note(const Slot& slot, uint32_t index) {
        const auto note_at = [&](const void* place, TypeHandle type) { note_value(entered_.call, index, place, type); };
        if (slot.role == Role::exception) return note_at(&exception_, 0);
        if (slot.role == Role::result) return note_at(context_.result().address(), types_.result);
        if (slot.role == Role::local) {
            const bool is_number = slot.type && !slot.type->is_class && !slot.is_by_ref;
            if (!is_number && !types_.zeroes_locals) return note_at(nullptr, 0);
            if (!locals_) locals_ = context_.locals();
            if (slot.number >= std::min(locals_->size(), types_.locals.size())) return note_at(nullptr, 0);
            return note_at((*locals_)[slot.number].address(), types_.locals[slot.number]);
        }
        if (slot.number >= types_.arguments.size()) return note_at(nullptr, 0);
        if (arguments_) return note_at(arguments_[slot.number], types_.arguments[slot.number]);
        const uint32_t first = entered_.watched->slots.front().role == Role::self ? 1 : 0;
        const mono::Value value =
            slot.role == Role::self ? context_.get_this() : context_.argument(slot.number - first);
        note_at(value.address(), types_.arguments[slot.number]);
    }

    const EnteredCall entered_;
    const ProbedMethod::Types& types_;
    const mono::CallContext& context_;
    const void* const* arguments_ = context_.argument_addresses();
    mono::Object exception_;
    std::optional<std::vector<mono::Value>> locals_;
};

[[gnu::noinline]] void begin_watched(EnteredCall& entered, const mono::CallContext& context) {
    entered.call = begin_call(entered.watched);
    if (entered.call) CallValues(entered, context).note_until_known(Slot::When::entry, start_call);
}

[[gnu::noinline]] void end_watched(const EnteredCall& entered, channel::Ending ending, const mono::CallContext& context,
                                   mono::Object exception) {
    if (end_call(entered.call, ending) == 0) return;
    if (ending == channel::Ending::tail_call) return void(keep_call(entered.call));
    const Slot::When when = ending == channel::Ending::threw ? Slot::When::on_throw : Slot::When::on_return;
    CallValues(entered, context, exception).note_until_known(when, keep_call);
}

[[gnu::always_inline]] inline void leave(mono::Method method, channel::Ending ending, const mono::CallContext& context,
                                         mono::Object exception = {}) {
    const EnteredCall* const entered = take_call_of(method);
    if (!entered) return;
    if (entered->call) return end_watched(*entered, ending, context, exception);
    leave_probe(entered->caller);
}

}  // namespace

void enter_method(const ProbedMethod& method, const mono::CallContext& context) {
    // Even one that no run wants, or its end would pass for that of an outer call of the same method.
    EnteredCalls& calls = own_calls();
    const auto frame = reinterpret_cast<Address>(__builtin_frame_address(0));
    if (calls.next != calls.first && calls.next[-1].frame + callback_frames < frame) [[unlikely]]
        drop_calls_under(frame, calls);
    if (calls.next == calls.limit && !make_room(calls)) return;
    EnteredCall& entered = *calls.next++ = {&method, frame, nullptr, method.watched.get(), nullptr};
    if (entered.watched) return begin_watched(entered, context);
    if (const MethodId id = method.traced.get()) entered.caller = enter_probe(id);
}

void leave_method(mono::Method method, const mono::CallContext& context) {
    leave(method, channel::Ending::returned, context);
}

void leave_by_tail_call(mono::Method method) { leave(method, channel::Ending::tail_call, {method, nullptr}); }

void leave_by_exception(mono::Method method, mono::Object exception) {
    leave(method, channel::Ending::threw, {method, nullptr}, exception);
}

}  // namespace clrscope::agent
