// Connects Mono's callbacks to a Profiler's members.
#include "mono/callbacks.h"

#include <vector>

#include "clr/barrier.h"
#include "clrscope/mono/profiler.h"
#include "mono/api.h"
#include "mono/thrown.h"

namespace clrscope::mono {
namespace {

// How Mono passes each type of parameter.
template <class Typed>
struct Passed {
    using Raw = Typed;
    static Typed typed(Raw raw) { return raw; }
};

template <std::derived_from<Handle> Typed>
struct Passed<Typed> {
    using Raw = void*;
    static Typed typed(Raw raw) { return Typed(raw); }
};

template <>
struct Passed<std::string_view> {
    using Raw = const char*;
    static std::string_view typed(Raw raw) { return raw ? raw : ""; }
};

[[gnu::always_inline]] inline void behind_barrier(auto callback) noexcept {
    try {
        callback();
    } catch (...) {
        clr::report_exception("a Mono callback");
    }
}

template <auto member>
struct Forwarder;

template <class... Parameters, void (Profiler::*member)(Parameters...)>
struct Forwarder<member> {
    static void forward(Profiler* profiler, typename Passed<Parameters>::Raw... arguments) noexcept {
        behind_barrier([&] { (profiler->*member)(Passed<Parameters>::typed(arguments)...); });
    }
};

template <void (Profiler::*member)(Method, const CallContext&)>
void forward_call(Profiler* profiler, void* method, void* context) noexcept {
    behind_barrier([&] { (profiler->*member)(Method(method), CallContext(Method(method), context)); });
}

void note_throw(Profiler* /*profiler*/, void* exception) noexcept { remember_thrown(Object(exception)); }

void forward_throw(Profiler* profiler, void* exception) noexcept {
    remember_thrown(Object(exception));
    behind_barrier([&] { profiler->exception_throw(Object(exception)); });
}

void forward_exception_leave(Profiler* profiler, void* method, void* exception) noexcept {
    const Object thrown = exception ? Object(exception) : exception_in_flight();
    behind_barrier([&] { profiler->method_exception_leave(Method(method), thrown); });
}

CallProbes forward_filter(Profiler* profiler, void* method) noexcept {
    CallProbes probes = CallProbes::none;
    behind_barrier([&] { probes = profiler->call_filter(Method(method)); });
    return probes;
}

void forward_code(Profiler* profiler, Address start, uint64_t size, CodeKind kind, void* data) noexcept {
    const Method method(kind == CodeKind::method ? data : nullptr);
    behind_barrier([&] { profiler->code_generated(start, size, kind, method); });
}

void forward_moves(Profiler* profiler, const Address* objects, uint64_t count) noexcept {
    behind_barrier([&] { profiler->gc_moves({objects, count}); });
}

void forward_sample(Profiler* profiler, Address ip, const void* context) noexcept {
    behind_barrier([&] { profiler->sample_hit(Sample(ip, context)); });
}

using AnyFunction = void (*)();

// For a profiler that wants `group`, Mono calls `function`; and otherwise, if it wants `other_group`, `other_function`.
struct Callback {
    template <class Function>
    Callback(Events its_group, const std::string& name, Function* its_function, Events its_other_group = Events::none,
             std::type_identity_t<Function*> its_other_function = nullptr)
        : install(reinterpret_cast<decltype(install)>(find_function("mono_profiler_set_" + name + "_callback"))),
          group(its_group),
          other_group(its_other_group),
          function(reinterpret_cast<AnyFunction>(its_function)),
          other_function(reinterpret_cast<AnyFunction>(its_other_function)) {}

    AnyFunction function_for(Events events) const {
        return has_flags(events, group) ? function : has_flags(events, other_group) ? other_function : nullptr;
    }

    void (*install)(void* handle, AnyFunction function);
    Events group;
    Events other_group;
    AnyFunction function;
    AnyFunction other_function;
};

#define CLRSCOPE_AS(group, name, member) Callback(Events::group, #name, Forwarder<&Profiler::member>::forward)
#define CLRSCOPE_SAME(group, name) CLRSCOPE_AS(group, name, name)

std::vector<Callback> all_callbacks() {
    // A method's exits come before its entry, so that no call is entered and never left.
    return {CLRSCOPE_SAME(runtime, runtime_initialized),
            CLRSCOPE_SAME(runtime, runtime_shutdown_begin),
            CLRSCOPE_SAME(runtime, runtime_shutdown_end),
            CLRSCOPE_SAME(domains, domain_loaded),
            CLRSCOPE_SAME(domains, domain_name),
            CLRSCOPE_SAME(domains, domain_unloading),
            CLRSCOPE_SAME(domains, domain_unloaded),
            CLRSCOPE_SAME(images, image_loaded),
            CLRSCOPE_SAME(images, image_unloading),
            CLRSCOPE_SAME(assemblies, assembly_loaded),
            CLRSCOPE_SAME(assemblies, assembly_unloading),
            CLRSCOPE_SAME(classes, class_loaded),
            CLRSCOPE_SAME(classes, class_failed),
            CLRSCOPE_SAME(vtables, vtable_loaded),
            CLRSCOPE_SAME(jit, jit_begin),
            CLRSCOPE_SAME(jit, jit_done),
            CLRSCOPE_SAME(jit, jit_failed),
            CLRSCOPE_SAME(jit, method_free),
            Callback(Events::code, "jit_code_buffer", forward_code),
            CLRSCOPE_AS(code, jit_chunk_created, chunk_created),
            CLRSCOPE_AS(code, jit_chunk_destroyed, chunk_destroyed),
            Callback(Events::call_filter, "call_instrumentation_filter", forward_filter),
            Callback(Events::calls, "method_leave", forward_call<&Profiler::method_leave>),
            CLRSCOPE_SAME(calls, method_tail_call),
            Callback(Events::calls, "method_exception_leave", forward_exception_leave),
            Callback(Events::calls, "method_enter", forward_call<&Profiler::method_enter>),
            CLRSCOPE_SAME(invokes, method_begin_invoke),
            CLRSCOPE_SAME(invokes, method_end_invoke),
            Callback(Events::exceptions, "exception_throw", forward_throw, Events::calls, note_throw),
            CLRSCOPE_SAME(exceptions, exception_clause),
            CLRSCOPE_SAME(collections, gc_event),
            CLRSCOPE_SAME(collections, gc_resize),
            Callback(Events::moves, "gc_moves", forward_moves),
            CLRSCOPE_SAME(allocations, gc_allocation),
            CLRSCOPE_SAME(gc_handles, gc_handle_created),
            CLRSCOPE_SAME(gc_handles, gc_handle_deleted),
            CLRSCOPE_SAME(finalizers, gc_finalizing_object),
            CLRSCOPE_SAME(finalizers, gc_finalized_object),
            CLRSCOPE_SAME(monitors, monitor_contention),
            CLRSCOPE_SAME(monitors, monitor_acquired),
            CLRSCOPE_SAME(monitors, monitor_failed),
            CLRSCOPE_SAME(threads, thread_started),
            CLRSCOPE_SAME(threads, thread_name),
            CLRSCOPE_SAME(threads, thread_stopped),
            Callback(Events::samples, "sample_hit", forward_sample)};
}

#undef CLRSCOPE_SAME
#undef CLRSCOPE_AS

}  // namespace

void install_callbacks(void* handle, Events events) {
    // Never destroyed, as a profiler may turn its events off while the program exits.
    static const auto& callbacks = *new std::vector<Callback>(all_callbacks());
    for (const Callback& callback : callbacks) {
        if (callback.install) callback.install(handle, callback.function_for(events));
    }
}

}  // namespace clrscope::mono
