// The base class of a Mono profiler, and CLRSCOPE_MONO_PROFILER, the line that makes it a module.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>

#include "clrscope/function_ref.h"
#include "clrscope/mono/call_context.h"
#include "clrscope/mono/events.h"
#include "clrscope/mono/handles.h"
#include "clrscope/mono/options.h"

// Write it once, outside any namespace: CLRSCOPE_MONO_PROFILER(CallLog, calllog);
// Mono then finds it for `--profile=calllog`, in libmono-profiler-calllog.so or among the executable's exports.
#define CLRSCOPE_MONO_PROFILER(Class, name)                                                                     \
    extern "C" __attribute__((visibility("default"))) void mono_profiler_init_##name(const char* description) { \
        const auto create = []() -> ::clrscope::mono::Profiler* { return new Class(); };                        \
        ::clrscope::mono::detail::start(create, description, __builtin_return_address(0));                      \
    }                                                                                                           \
    static_assert(std::derived_from<Class, ::clrscope::mono::Profiler>)

namespace clrscope::mono {

class Profiler;

namespace detail {
void start(Profiler* (*create)(), const char* description, const void* caller) noexcept;
}

// "6.8.0.105"
std::string runtime_version();
// Mono is compiling an assembly ahead of time. Probes would go into the file that it writes.
bool is_compiling_ahead_of_time();

// Where a thread was interrupted. Good until sample_hit returns.
class Sample {
public:
    Sample(Address ip, const void* context) : ip_(ip), context_(context) {}

    Address ip() const { return ip_; }
    // The managed frames, innermost first, for as long as the visitor returns true. It gets the start of each method's
    // code and the offset in it, and for precompiled code no method: keep the address for Domain::code_at.
    void walk(FunctionRef<bool(Method, Address start, std::uint32_t offset)> visitor) const;

private:
    Address ip_;
    const void* context_;
};

// Callbacks come on the program's threads, several at once. What one throws is logged and dropped. The object is never
// destroyed, since Mono may exit without a word.
class Profiler {
public:
    Profiler() = default;
    Profiler(const Profiler&) = delete;
    virtual ~Profiler() = default;

    // Comes before the runtime has started. If it throws, the program runs without this profiler.
    virtual void initialize(const Options& options) = 0;

    // Replaces the set. Ask for something in `initialize`, and from then on call it at any time, on any thread.
    void set_events(Events events);

    // Each of these four works only in `initialize`, and says whether it did.
    // Events::allocations needs it. It slows every allocation.
    bool enable_allocations();
    // exception_clause needs it for a `finally` that no exception brings about.
    bool enable_clauses();
    // CallContext needs it for locals, and for all values under the interpreter. Stack traces gain line numbers.
    bool enable_call_contexts();
    // Starts Mono's sampling thread. The first profiler to ask sets the mode for all.
    bool enable_sampling();

    // False if another profiler sets it. Mono signals every thread, idle or not, and can abort if a sample lands in a
    // Thread.Abort, as at a domain's unloading or at exit.
    bool set_sampling(Sampling sampling);
    Sampling sampling() const;

    // NOLINTBEGIN(misc-unused-parameters): the names say what comes
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

    // Events::runtime. Neither of the last two comes after an unhandled exception or a signal.
    virtual void runtime_initialized() {}
    virtual void runtime_shutdown_begin() {}
    virtual void runtime_shutdown_end() {}

    // Events::domains
    virtual void domain_loaded(Domain domain) {}
    virtual void domain_name(Domain domain, std::string_view name) {}
    virtual void domain_unloading(Domain domain) {}
    virtual void domain_unloaded(Domain domain) {}

    // Events::images
    virtual void image_loaded(Image image) {}
    virtual void image_unloading(Image image) {}

    // Events::assemblies
    virtual void assembly_loaded(Assembly assembly) {}
    virtual void assembly_unloading(Assembly assembly) {}

    // Events::classes, and Events::vtables. Mono may hold its loader's lock.
    virtual void class_loaded(Class loaded) {}
    virtual void class_failed(Class failed) {}
    virtual void vtable_loaded(VTable vtable) {}

    // Events::jit. The first two also come when a precompiled method is loaded.
    virtual void jit_begin(Method method) {}
    virtual void jit_done(Method method, CompiledCode code) {}
    virtual void jit_failed(Method method) {}
    // A dynamic method, whose code has gone by now.
    virtual void method_free(Method method) {}

    // Events::code. `method` is null for a stub. A chunk holds many pieces of code, which go with it.
    virtual void code_generated(Address start, std::size_t size, CodeKind kind, Method method) {}
    virtual void chunk_created(Address start, std::size_t size) {}
    virtual void chunk_destroyed(Address start) {}

    // Events::call_filter. Asked when a method is compiled, when it might be inlined, and when an exception leaves it.
    // Compiled code never changes, and precompiled code has no probes: run Mono with -O=-aot.
    virtual CallProbes call_filter(Method method) { return CallProbes::none; }

    // Events::calls. They also come for the methods that other profilers chose.
    virtual void method_enter(Method method, const CallContext& context) {}
    virtual void method_leave(Method method, const CallContext& context) {}
    // In place of method_leave. `target` is null for an indirect call.
    virtual void method_tail_call(Method method, Method target) {}
    // It also comes for precompiled frames, which were never entered.
    virtual void method_exception_leave(Method method, Object exception) {}

    // Events::invokes: calls from native code, and by reflection.
    virtual void method_begin_invoke(Method method) {}
    virtual void method_end_invoke(Method method) {}

    // Events::exceptions
    virtual void exception_throw(Object exception) {}
    virtual void exception_clause(Method method, std::uint32_t index, ClauseKind kind, Object exception) {}

    // Events::collections, and Events::moves. The world may be stopped: take no lock, and ask Mono nothing.
    virtual void gc_event(GcStage stage, std::uint32_t generation) {}
    virtual void gc_resize(std::size_t heap_size) {}
    // Pairs: where an object was, and where it is.
    virtual void gc_moves(std::span<const Address> from_and_to) {}

    // Events::allocations
    virtual void gc_allocation(Object object) {}

    // Events::gc_handles
    virtual void gc_handle_created(std::uint32_t handle, GcHandleKind kind, Object object) {}
    virtual void gc_handle_deleted(std::uint32_t handle, GcHandleKind kind) {}

    // Events::finalizers
    virtual void gc_finalizing_object(Object object) {}
    virtual void gc_finalized_object(Object object) {}

    // Events::monitors. One of the last two follows the first.
    virtual void monitor_contention(Object object) {}
    virtual void monitor_acquired(Object object) {}
    virtual void monitor_failed(Object object) {}

    // Events::threads. The first comes on the thread itself.
    virtual void thread_started(ThreadId thread) {}
    virtual void thread_name(ThreadId thread, std::string_view name) {}
    virtual void thread_stopped(ThreadId thread) {}

    // Events::samples. It runs in a signal handler: take no lock, allocate nothing, and do not throw.
    virtual void sample_hit(const Sample& sample) {}

#pragma GCC diagnostic pop
    // NOLINTEND(misc-unused-parameters)

private:
    friend void detail::start(Profiler* (*create)(), const char* description, const void* caller) noexcept;

    void* handle();

    void* handle_ = nullptr;
    bool is_initializing_ = false;
};

}  // namespace clrscope::mono
