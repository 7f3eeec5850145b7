// Routes each slot to the Profiler's callback of the same name, behind the exception barrier.
#include "clr/callback_table.h"

#include <algorithm>
#include <type_traits>

#include "clr/barrier.h"
#include "clr/callback_adapters.h"
#include "clr/callback_object.h"

namespace clrscope::clr {
namespace {

template <std::size_t size>
struct CallbackName {
    constexpr CallbackName(const char (&name)[size]) { std::copy_n(name, size, text); }
    char text[size]{};
};

template <class Argument>
Argument typed(Argument argument) {
    return argument;
}
bool typed(Bool argument) { return is_true(argument); }

// `Arguments` are deduced from the slot that this is stored in. Most fit in one cache line, and are a cycle or two
// slower across two.
template <CallbackName name, auto callback, class... Arguments>
[[gnu::aligned(64)]] HResult CLRSCOPE_CALL dispatch(com::Object* self, Arguments... arguments) noexcept {
    auto& target = *static_cast<detail::CallbackObject*>(self);
    try {
        if constexpr (std::is_member_function_pointer_v<decltype(callback)>) {
            return (target.profiler->*callback)(typed(arguments)...).code();
        } else {
            return callback(target, arguments...).code();
        }
    } catch (...) {
        return report_exception(name.text);
    }
}

#define CLRSCOPE_FORWARD(name) slots.name = dispatch<#name, &Profiler::name>
#define CLRSCOPE_ADAPT(name) slots.name = dispatch<#name, &adapt::name>

// By name and in alphabetical order: only the interfaces' declarations know which slot is which.
constexpr com::ICorProfilerCallback11 callback_slots = [] {
    com::ICorProfilerCallback11 slots{};
    detail::CallbackObject::fill_unknown(slots);
    CLRSCOPE_FORWARD(app_domain_creation_finished);
    CLRSCOPE_FORWARD(app_domain_creation_started);
    CLRSCOPE_FORWARD(app_domain_shutdown_finished);
    CLRSCOPE_FORWARD(app_domain_shutdown_started);
    CLRSCOPE_FORWARD(assembly_load_finished);
    CLRSCOPE_FORWARD(assembly_load_started);
    CLRSCOPE_FORWARD(assembly_unload_finished);
    CLRSCOPE_FORWARD(assembly_unload_started);
    CLRSCOPE_FORWARD(class_load_finished);
    CLRSCOPE_FORWARD(class_load_started);
    CLRSCOPE_FORWARD(class_unload_finished);
    CLRSCOPE_FORWARD(class_unload_started);
    CLRSCOPE_ADAPT(com_classic_vtable_created);
    CLRSCOPE_ADAPT(com_classic_vtable_destroyed);
    CLRSCOPE_ADAPT(conditional_weak_table_element_references);
    CLRSCOPE_FORWARD(dynamic_method_jit_compilation_finished);
    CLRSCOPE_ADAPT(dynamic_method_jit_compilation_started);
    CLRSCOPE_FORWARD(dynamic_method_unloaded);
    CLRSCOPE_ADAPT(event_pipe_event_delivered);
    CLRSCOPE_FORWARD(event_pipe_provider_created);
    CLRSCOPE_FORWARD(exception_catcher_enter);
    CLRSCOPE_FORWARD(exception_catcher_leave);
    CLRSCOPE_FORWARD(exception_clr_catcher_execute);
    CLRSCOPE_FORWARD(exception_clr_catcher_found);
    CLRSCOPE_FORWARD(exception_os_handler_enter);
    CLRSCOPE_FORWARD(exception_os_handler_leave);
    CLRSCOPE_FORWARD(exception_search_catcher_found);
    CLRSCOPE_FORWARD(exception_search_filter_enter);
    CLRSCOPE_FORWARD(exception_search_filter_leave);
    CLRSCOPE_FORWARD(exception_search_function_enter);
    CLRSCOPE_FORWARD(exception_search_function_leave);
    CLRSCOPE_FORWARD(exception_thrown);
    CLRSCOPE_FORWARD(exception_unwind_finally_enter);
    CLRSCOPE_FORWARD(exception_unwind_finally_leave);
    CLRSCOPE_FORWARD(exception_unwind_function_enter);
    CLRSCOPE_FORWARD(exception_unwind_function_leave);
    CLRSCOPE_FORWARD(finalizeable_object_queued);
    CLRSCOPE_FORWARD(function_unload_started);
    CLRSCOPE_FORWARD(garbage_collection_finished);
    CLRSCOPE_ADAPT(garbage_collection_started);
    CLRSCOPE_ADAPT(get_assembly_references);
    CLRSCOPE_ADAPT(get_rejit_parameters);
    CLRSCOPE_FORWARD(handle_created);
    CLRSCOPE_FORWARD(handle_destroyed);
    CLRSCOPE_ADAPT(initialize);
    CLRSCOPE_ADAPT(initialize_for_attach);
    CLRSCOPE_FORWARD(jit_cached_function_search_finished);
    CLRSCOPE_ADAPT(jit_cached_function_search_started);
    CLRSCOPE_FORWARD(jit_compilation_finished);
    CLRSCOPE_FORWARD(jit_compilation_started);
    CLRSCOPE_FORWARD(jit_function_pitched);
    CLRSCOPE_ADAPT(jit_inlining);
    CLRSCOPE_ADAPT(load_as_notification_only);
    CLRSCOPE_FORWARD(managed_to_unmanaged_transition);
    CLRSCOPE_FORWARD(module_attached_to_assembly);
    CLRSCOPE_FORWARD(module_in_memory_symbols_updated);
    CLRSCOPE_FORWARD(module_load_finished);
    CLRSCOPE_FORWARD(module_load_started);
    CLRSCOPE_FORWARD(module_unload_finished);
    CLRSCOPE_FORWARD(module_unload_started);
    CLRSCOPE_ADAPT(moved_references);
    CLRSCOPE_ADAPT(moved_references2);
    CLRSCOPE_FORWARD(object_allocated);
    CLRSCOPE_ADAPT(object_references);
    CLRSCOPE_ADAPT(objects_allocated_by_class);
    CLRSCOPE_FORWARD(profiler_attach_complete);
    CLRSCOPE_FORWARD(profiler_detach_succeeded);
    CLRSCOPE_FORWARD(rejit_compilation_finished);
    CLRSCOPE_FORWARD(rejit_compilation_started);
    CLRSCOPE_FORWARD(rejit_error);
    CLRSCOPE_FORWARD(remoting_client_invocation_finished);
    CLRSCOPE_FORWARD(remoting_client_invocation_started);
    CLRSCOPE_FORWARD(remoting_client_receiving_reply);
    CLRSCOPE_FORWARD(remoting_client_sending_message);
    CLRSCOPE_FORWARD(remoting_server_invocation_returned);
    CLRSCOPE_FORWARD(remoting_server_invocation_started);
    CLRSCOPE_FORWARD(remoting_server_receiving_message);
    CLRSCOPE_FORWARD(remoting_server_sending_reply);
    CLRSCOPE_ADAPT(root_references);
    CLRSCOPE_ADAPT(root_references2);
    CLRSCOPE_FORWARD(runtime_resume_finished);
    CLRSCOPE_FORWARD(runtime_resume_started);
    CLRSCOPE_FORWARD(runtime_suspend_aborted);
    CLRSCOPE_FORWARD(runtime_suspend_finished);
    CLRSCOPE_FORWARD(runtime_suspend_started);
    CLRSCOPE_FORWARD(runtime_thread_resumed);
    CLRSCOPE_FORWARD(runtime_thread_suspended);
    CLRSCOPE_FORWARD(shutdown);
    CLRSCOPE_ADAPT(surviving_references);
    CLRSCOPE_ADAPT(surviving_references2);
    CLRSCOPE_FORWARD(thread_assigned_to_os_thread);
    CLRSCOPE_FORWARD(thread_created);
    CLRSCOPE_FORWARD(thread_destroyed);
    CLRSCOPE_ADAPT(thread_name_changed);
    CLRSCOPE_FORWARD(unmanaged_to_managed_transition);
    return slots;
}();

#undef CLRSCOPE_ADAPT
#undef CLRSCOPE_FORWARD

}  // namespace

const com::ICorProfilerCallback11& callback_table() { return callback_slots; }

}  // namespace clrscope::clr
