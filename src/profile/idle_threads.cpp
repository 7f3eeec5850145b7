// Tells the threads of a runtime or a framework that wait for work from those that wait in the middle of it.
#include "profile/idle_threads.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/glob.h"

namespace clrscope::profile {
namespace {

// Methods that a thread stays in for good, and that call its work.
constexpr std::array work_loops{
    "System.Threading.PortableThreadPool.WorkerThread.WorkerThreadStart",
    "System.Threading.PortableThreadPool.GateThread.GateThreadStart",
    "System.Threading.PortableThreadPool.WaitThread.WaitThreadStart",
    "System.Threading.PortableThreadPool.IOCompletionPoller.Poll",
    "System.Threading.TimerQueue.TimerThread",
    "System.Threading.Timer.Scheduler.SchedulerThread",
    "System.Net.TimerThread.ThreadProc",
    "System.Net.Sockets.SocketAsyncEngine.EventLoop",
    "System.IO.FileSystemWatcher.RunningInstance.ProcessEvents",
    "System.IO.FileSystemWatcher.INotify.ProcessEvents",
    "System.Diagnostics.Tracing.CounterGroup.PollForValues",
    "Microsoft.Extensions.Logging.Console.ConsoleLoggerProcessor.ProcessLogQueue",
    "Microsoft.AspNetCore.Server.Kestrel.Core.Internal.Infrastructure.Heartbeat.TimerLoop",
};

// What such a loop waits in. Any other method under it is work.
constexpr std::array ways_to_wait{
    "System.Threading.LowLevel*",
    "System.Threading.WaitHandle.*",
    "System.Threading.WaitSubsystem.*",
    "System.Threading.Monitor.*Wait*",
    "System.Threading.Condition.*",
    "System.Threading.ManualResetEventSlim.Wait*",
    "System.Threading.Thread.*Sleep*",
    "System.Threading.Thread.*Poll*",
    "System.IO.FileSystemWatcher.*.TryReadEvent",
    "Microsoft.Extensions.Logging.Console.ConsoleLoggerProcessor.TryDequeue",
    "Interop.*",
    "*IL_STUB_PInvoke*",
};

// The threads that begin in one of these are the runtime's, until they run managed code.
constexpr std::array runtime_modules{"libcoreclr.so", "libSystem.Native.so", "coreclr.dll",   "clr.dll",
                                     "mono",          "mono-sgen",           "libmonosgen-*", "libmono-2.0*"};
constexpr std::array system_modules{"libc.so*",  "libc-*.so",    "libpthread*", "ld-musl-*",
                                    "ntdll.dll", "kernel32.dll", "KERNEL32.DLL"};

// For where the runtime is a part of the executable, or a stack is missing. None is a pool's worker. Linux keeps 15
// characters of a name.
constexpr std::array service_threads{
    ".NET BGC",         ".NET Server GC", ".NET Finalizer", ".NET Tiered*",     ".NET EventPipe",  ".NET Debug*",
    ".NET SynchMan*",   ".NET Sig*",      ".NET TP Gate",   ".NET TP Wait",     ".NET Timer",      ".NET Sockets",
    ".NET File Watch*", "Finalizer",      "SGen worker",    "Thread Pool I/O*", "Timer-Scheduler",
};

bool matches_any(std::span<const char* const> globs, std::string_view text) {
    return std::ranges::any_of(globs, [&](const char* glob) { return glob_matches(glob, text); });
}

enum class Role : uint8_t { system, runtime, native, gap, work_loop, way_to_wait, managed };

Role role_of(const Function& function) {
    if (function.kind == FrameKind::managed) {
        if (matches_any(work_loops, function.glob_name)) return Role::work_loop;
        return matches_any(ways_to_wait, function.glob_name) ? Role::way_to_wait : Role::managed;
    }
    if (function.kind == FrameKind::unknown || function.kind == FrameKind::truncated) return Role::gap;
    if (matches_any(runtime_modules, function.module)) return Role::runtime;
    return matches_any(system_modules, function.module) ? Role::system : Role::native;
}

// How far a stack has come, from its root.
enum class Reached : uint8_t { nothing, system, runtime, native, gap, managed, work_loop, work };

Reached reached_after(Reached before, Role role) {
    if (before == Reached::work) return before;
    if (role == Role::work_loop) return Reached::work_loop;
    if (before == Reached::work_loop) return role == Role::managed ? Reached::work : before;
    if (before == Reached::managed || role == Role::managed || role == Role::way_to_wait) return Reached::managed;
    if (role == Role::gap) return Reached::gap;
    // The main thread begins in the executable, which may be the runtime.
    if (before == Reached::nothing) return role == Role::system ? Reached::system : Reached::native;
    if (before != Reached::system || role == Role::system) return before;
    return role == Role::runtime ? Reached::runtime : Reached::native;
}

std::vector<Reached> reached_by_stacks(const Profile& profile) {
    std::vector<Role> roles(profile.functions.size());
    std::ranges::transform(profile.functions, roles.begin(), role_of);
    std::vector<Reached> reached(profile.stacks.size(), Reached::nothing);
    for (size_t i = 1; i < reached.size(); ++i) {
        const Stack& stack = profile.stacks[i];
        reached[i] = reached_after(reached[stack.parent], roles[profile.frames[stack.frame].function]);
    }
    return reached;
}

bool is_idle(Reached reached, bool is_service, const Function& leaf) {
    switch (reached) {
        case Reached::work_loop:
        case Reached::runtime: return true;
        case Reached::system: return is_service || leaf.name.ends_with("WaitForWorkViaWorkerFactory");
        case Reached::native:
        case Reached::gap: return is_service;
        default: return false;
    }
}

// Gives a sample's blocked time if it is idle, and else 0.
auto idle_time_finder(const Profile& profile) {
    std::vector<bool> is_service;
    is_service.reserve(profile.threads.size());
    for (const Thread& thread : profile.threads) is_service.push_back(matches_any(service_threads, thread.name));
    return [&profile, is_service = std::move(is_service), reached = reached_by_stacks(profile)](
               const Sample& sample, size_t index) -> uint64_t {
        const uint64_t blocked_ns = profile.value(Metric::blocked, index);
        if (blocked_ns == 0 || sample.thread == no_thread || sample.stack == empty_stack) return 0;
        const Function& leaf = profile.function_of(profile.stacks[sample.stack].frame);
        return is_idle(reached[sample.stack], is_service[sample.thread], leaf) ? blocked_ns : 0;
    };
}

}  // namespace

uint64_t idle_time(const Profile& profile) {
    const auto idle_ns_of = idle_time_finder(profile);
    uint64_t sum_ns = 0;
    for (size_t i = 0; i < profile.samples().size(); ++i) sum_ns += idle_ns_of(profile.samples()[i], i);
    return sum_ns;
}

void hide_idle_time(Profile& profile) {
    if (profile.total(Metric::blocked) == 0) return;
    const auto idle_ns_of = idle_time_finder(profile);
    size_t index = 0;
    profile.keep_samples([&](const Sample& sample) {
        const uint64_t idle_ns = idle_ns_of(sample, index++);
        profile.hidden_idle_ns += idle_ns;
        return idle_ns == 0;
    });
}

}  // namespace clrscope::profile
