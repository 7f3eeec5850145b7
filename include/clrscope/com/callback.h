// The slots of ICorProfilerCallback 1 to 11.
#pragma once

#include "clrscope/com/rejit.h"
#include "clrscope/com/unknown.h"
#include "clrscope/profiling_types.h"

namespace clrscope::com {

struct ICorProfilerAssemblyReferenceProvider;

struct ICorProfilerCallback : IUnknown {
    static constexpr Guid iid{"176FBED1-A55C-4796-98CA-A9DA0EF883E7"};
    Method<Object*> initialize;
    Method<> shutdown;
    Method<AppDomainId> app_domain_creation_started;
    Method<AppDomainId, HResult> app_domain_creation_finished;
    Method<AppDomainId> app_domain_shutdown_started;
    Method<AppDomainId, HResult> app_domain_shutdown_finished;
    Method<AssemblyId> assembly_load_started;
    Method<AssemblyId, HResult> assembly_load_finished;
    Method<AssemblyId> assembly_unload_started;
    Method<AssemblyId, HResult> assembly_unload_finished;
    Method<ModuleId> module_load_started;
    Method<ModuleId, HResult> module_load_finished;
    Method<ModuleId> module_unload_started;
    Method<ModuleId, HResult> module_unload_finished;
    Method<ModuleId, AssemblyId> module_attached_to_assembly;
    Method<ClassId> class_load_started;
    Method<ClassId, HResult> class_load_finished;
    Method<ClassId> class_unload_started;
    Method<ClassId, HResult> class_unload_finished;
    Method<FunctionId> function_unload_started;
    Method<FunctionId, Bool> jit_compilation_started;
    Method<FunctionId, HResult, Bool> jit_compilation_finished;
    Method<FunctionId, Bool*> jit_cached_function_search_started;
    Method<FunctionId, JitCache> jit_cached_function_search_finished;
    Method<FunctionId> jit_function_pitched;
    Method<FunctionId, FunctionId, Bool*> jit_inlining;
    Method<ThreadId> thread_created;
    Method<ThreadId> thread_destroyed;
    Method<ThreadId, OsThreadId> thread_assigned_to_os_thread;
    Method<> remoting_client_invocation_started;
    Method<const Guid*, Bool> remoting_client_sending_message;
    Method<const Guid*, Bool> remoting_client_receiving_reply;
    Method<> remoting_client_invocation_finished;
    Method<const Guid*, Bool> remoting_server_receiving_message;
    Method<> remoting_server_invocation_started;
    Method<> remoting_server_invocation_returned;
    Method<const Guid*, Bool> remoting_server_sending_reply;
    Method<FunctionId, TransitionReason> unmanaged_to_managed_transition;
    Method<FunctionId, TransitionReason> managed_to_unmanaged_transition;
    Method<SuspendReason> runtime_suspend_started;
    Method<> runtime_suspend_finished;
    Method<> runtime_suspend_aborted;
    Method<> runtime_resume_started;
    Method<> runtime_resume_finished;
    Method<ThreadId> runtime_thread_suspended;
    Method<ThreadId> runtime_thread_resumed;
    Method<U32, const ObjectId*, const ObjectId*, const U32*> moved_references;
    Method<ObjectId, ClassId> object_allocated;
    Method<U32, const ClassId*, const U32*> objects_allocated_by_class;
    Method<ObjectId, ClassId, U32, const ObjectId*> object_references;
    Method<U32, const ObjectId*> root_references;
    Method<ObjectId> exception_thrown;
    Method<FunctionId> exception_search_function_enter;
    Method<> exception_search_function_leave;
    Method<FunctionId> exception_search_filter_enter;
    Method<> exception_search_filter_leave;
    Method<FunctionId> exception_search_catcher_found;
    Method<Address> exception_os_handler_enter;
    Method<Address> exception_os_handler_leave;
    Method<FunctionId> exception_unwind_function_enter;
    Method<> exception_unwind_function_leave;
    Method<FunctionId> exception_unwind_finally_enter;
    Method<> exception_unwind_finally_leave;
    Method<FunctionId, ObjectId> exception_catcher_enter;
    Method<> exception_catcher_leave;
    Method<ClassId, const Guid*, void*, U32> com_classic_vtable_created;
    Method<ClassId, const Guid*, void*> com_classic_vtable_destroyed;
    Method<> exception_clr_catcher_found;
    Method<> exception_clr_catcher_execute;
};

struct ICorProfilerCallback2 : ICorProfilerCallback {
    static constexpr Guid iid{"8A8CC829-CCF2-49FE-BBAE-0F022228071A"};
    Method<ThreadId, U32, const char16_t*> thread_name_changed;
    Method<std::int32_t, const Bool*, GcReason> garbage_collection_started;
    Method<U32, const ObjectId*, const U32*> surviving_references;
    Method<> garbage_collection_finished;
    Method<FinalizerFlags, ObjectId> finalizeable_object_queued;
    Method<U32, const ObjectId*, const GcRootKind*, const GcRootFlags*, const Address*> root_references2;
    Method<GcHandleId, ObjectId> handle_created;
    Method<GcHandleId> handle_destroyed;
};

struct ICorProfilerCallback3 : ICorProfilerCallback2 {
    static constexpr Guid iid{"4FD2ED52-7731-4B8D-9469-03D2CC3086C5"};
    Method<Object*, const void*, U32> initialize_for_attach;
    Method<> profiler_attach_complete;
    Method<> profiler_detach_succeeded;
};

struct ICorProfilerCallback4 : ICorProfilerCallback3 {
    static constexpr Guid iid{"7B63B2E3-107D-4D48-B2F6-F61E229470D2"};
    Method<FunctionId, ReJitId, Bool> rejit_compilation_started;
    Method<ModuleId, MethodDefToken, ObjectOf<ICorProfilerFunctionControl>*> get_rejit_parameters;
    Method<FunctionId, ReJitId, HResult, Bool> rejit_compilation_finished;
    Method<ModuleId, MethodDefToken, FunctionId, HResult> rejit_error;
    Method<U32, const ObjectId*, const ObjectId*, const std::size_t*> moved_references2;
    Method<U32, const ObjectId*, const std::size_t*> surviving_references2;
};

struct ICorProfilerCallback5 : ICorProfilerCallback4 {
    static constexpr Guid iid{"8DFBA405-8C9F-45F8-BFFA-83B14CEF78B5"};
    Method<U32, const ObjectId*, const ObjectId*, const GcHandleId*> conditional_weak_table_element_references;
};

struct ICorProfilerCallback6 : ICorProfilerCallback5 {
    static constexpr Guid iid{"FC13DF4B-4448-4F4F-950C-BA8D19D00C36"};
    Method<const char16_t*, ObjectOf<ICorProfilerAssemblyReferenceProvider>*> get_assembly_references;
};

struct ICorProfilerCallback7 : ICorProfilerCallback6 {
    static constexpr Guid iid{"F76A2DBA-1D52-4539-866C-2AA518F9EFC3"};
    Method<ModuleId> module_in_memory_symbols_updated;
};

struct ICorProfilerCallback8 : ICorProfilerCallback7 {
    static constexpr Guid iid{"5BED9B15-C079-4D47-BFE2-215A140C07E0"};
    Method<FunctionId, Bool, const std::uint8_t*, U32> dynamic_method_jit_compilation_started;
    Method<FunctionId, HResult, Bool> dynamic_method_jit_compilation_finished;
};

struct ICorProfilerCallback9 : ICorProfilerCallback8 {
    static constexpr Guid iid{"27583EC3-C8F5-482F-8052-194B8CE4705A"};
    Method<FunctionId> dynamic_method_unloaded;
};

struct ICorProfilerCallback10 : ICorProfilerCallback9 {
    static constexpr Guid iid{"CEC5B60E-C69C-495F-87F6-84D28EE16FFB"};
    Method<EventPipeProviderId, U32, U32, U32, const std::uint8_t*, U32, const std::uint8_t*, const Guid*, const Guid*,
           ThreadId, U32, const Address*>
        event_pipe_event_delivered;
    Method<EventPipeProviderId> event_pipe_provider_created;
};

struct ICorProfilerCallback11 : ICorProfilerCallback10 {
    static constexpr Guid iid{"42350846-AAED-47F7-B128-FD0C98881CDE"};
    Method<Bool*> load_as_notification_only;
};

}  // namespace clrscope::com
