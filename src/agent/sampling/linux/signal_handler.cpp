// Takes a sample when a thread's clock signals it.
//
// The handler takes no lock, allocates nothing, uses no thread-local storage of its own and calls nothing that might.
#include "agent/sampling/linux/signal_handler.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <cerrno>
#include <thread>

#include "agent/own_threads.h"
#include "agent/sampling/copy_stack.h"
#include "agent/sampling/linux/cpu_clock.h"
#include "agent/sampling/linux/signal_entry.h"
#include "agent/unwind/linux/context.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

// Longer than a tick, and than all but a rare system call.
constexpr uint64_t longest_silence_ns = 100'000'000;

std::atomic<SamplingState*> active_state = nullptr;
std::atomic<int> state_users = 0;

class StateInUse {
public:
    StateInUse() {
        ++state_users;
        state = active_state;
    }
    ~StateInUse() { --state_users; }

    SamplingState* state;
};

// Anyone can send our signal, and one may arrive after its slot has passed to another thread.
SampledThread* own_slot(SamplingState& state, size_t slot) {
    if (slot >= state.threads.size()) return nullptr;
    SampledThread& thread = state.threads[slot];
    return thread.os_id == current_thread_id() && !thread.is_exiting ? &thread : nullptr;
}

size_t slot_signalled(const SamplingState& state, const siginfo_t& info) {
    if (info.si_code == SI_TIMER) return static_cast<size_t>(info.si_value.sival_int);
    const auto descriptor = static_cast<size_t>(info.si_fd);
    const bool is_perf_event = info.si_code == POLL_IN && descriptor < state.slot_of_descriptor.size();
    return is_perf_event ? state.slot_of_descriptor[descriptor].load() : most_sampled_threads;
}

RawSample* begin_sample(SamplingState& state, SampledThread& thread, Weight weight, size_t stack_size) {
    RawSample* sample = state.buffer.reserve(stack_size);
    if (!sample) {
        state.losses.add(Loss::buffer_full, 1, weight.total());
        return nullptr;
    }
    sample->time_ns = monotonic_ns();
    sample->user_ns = weight.user_ns;
    sample->kernel_ns = weight.kernel_ns;
    sample->slot = static_cast<uint32_t>(&thread - state.threads.data());
    sample->thread = thread.number;
    sample->os_thread = thread.os_id;
    thread.has_sample = true;
    return sample;
}

void measure_switches(SamplingState& state, SampledThread& thread, uint64_t exact_ns) {
    if (!(thread.is_restless || thread.account.has_perf_events()) || !thread.switches.is_due(exact_ns)) return;
    rusage usage{};
    if (getrusage(RUSAGE_THREAD, &usage) != 0) return;
    const bool is_restless = thread.switches.is_restless(exact_ns, usage.ru_nvcsw + usage.ru_nivcsw);
    if (is_restless) thread.account.do_without_perf_events();
    if (thread.is_restless.exchange(is_restless) != is_restless) state.has_restlessness_changed = true;
}

Weight weigh(SamplingState& state, SampledThread& thread, bool is_tick, Interruption where) {
    if (!is_tick && thread.is_restless) return {};  // its event has yet to be stopped
    const uint64_t exact_ns = read_clock(clock_id(CpuClock::exact));
    if (!is_tick) return thread.account.on_perf_event(state.pace, exact_ns, where);
    // A tick between the two readings would look like kernel time, unless user time is read last.
    const ClockReadings now{exact_ns, read_clock(clock_id(CpuClock::ticked)),
                            read_clock(clock_id(CpuClock::ticked_user))};
    const Weight weight = thread.account.on_tick(state.pace, now, where);
    if (state.spares_restless_threads) measure_switches(state, thread, exact_ns);
    return weight;
}

[[gnu::noinline]] void take_sample(SamplingState& state, const siginfo_t& info, const ucontext_t& context) {
    SampledThread* thread = own_slot(state, slot_signalled(state, info));
    if (!thread) return;
    const Interruption where{register_in(context, instruction_register), register_in(context, stack_register)};
    Weight weight = weigh(state, *thread, info.si_code == SI_TIMER, where);
    if (weight.total() == 0) return;

    const AddressRange stack = thread->stack.above(where.stack_pointer);
    const size_t size = std::min(stack.end - stack.begin, largest_stack_copy);
    weight = thread->account.thin(state.pace, weight, size);
    RawSample* sample = weight.total() == 0 ? nullptr : begin_sample(state, *thread, weight, size);
    if (!sample) return;
    sample->is_tail = false;
    // Read here, as a short-lived thread is gone from /proc before its sample is unwound.
    sample->thread_name = {};
    prctl(PR_GET_NAME, sample->thread_name.data());
    sample->is_partial = size < stack.end - stack.begin;
    for (size_t each = 0; each < register_count; ++each) sample->registers[each] = register_in(context, each);
    copy_stack(sample->stack(), stack.begin, size);
    state.buffer.commit(*sample);
}

}  // namespace

extern "C" [[gnu::used]] void clrscope_on_sampling_signal(int /*signal*/, siginfo_t* info, void* context) {
    const StateInUse use;
    if (!use.state) return;
    const auto& interrupted = *static_cast<const ucontext_t*>(context);
    const auto alternate_stack = reinterpret_cast<Address>(interrupted.uc_stack.ss_sp);
    // Such a stack has little room to spare. The time goes to the next sample.
    if (register_in(interrupted, stack_register) - alternate_stack < interrupted.uc_stack.ss_size) {
        return;
    }
    const int program_errno = errno;
    take_sample(*use.state, *info, interrupted);
    errno = program_errno;
}

void account_for_exit(size_t slot) {
    const StateInUse use;
    SampledThread* thread = use.state ? own_slot(*use.state, slot) : nullptr;
    if (!thread) return;
    thread->is_exiting = true;  // keeps the handler out of the account from here on

    if (const uint64_t unsampled_ns = close_account(*use.state, *thread)) {
        use.state->losses.add(Loss::thread_ended_early, 0, unsampled_ns);
    }
}

uint64_t close_account(SamplingState& state, SampledThread& thread) {
    const uint64_t exact_ns = read_clock(clock_id(CpuClock::exact, thread.os_id));
    const bool was_deaf = thread.account.unsignalled_ns(exact_ns) > longest_silence_ns;
    const Weight rest = thread.account.on_exit(exact_ns);
    if (was_deaf) state.losses.add(Loss::signal_blocked, 0, rest.total());
    if (was_deaf || rest.total() == 0) return 0;
    if (!thread.has_sample) return rest.total();
    if (RawSample* sample = begin_sample(state, thread, rest, 0)) {
        sample->is_tail = true;
        state.buffer.commit(*sample);
    }
    return 0;
}

// A thread counts itself out after it has used its slot.
void see_writes_of_ended_threads() { static_cast<void>(state_users.load()); }

void set_sampling_state(SamplingState* state) {
    active_state = state;
    while (!state && state_users != 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

}  // namespace clrscope::agent
