// The slots of ICorProfilerInfo 1 to 15.
#pragma once

#include "clrscope/com/enumerators.h"
#include "clrscope/com/info_types.h"
#include "clrscope/com/rejit.h"
#include "clrscope/com/unknown.h"
#include "clrscope/event_mask.h"
#include "clrscope/metadata_types.h"
#include "clrscope/profiling_types.h"

namespace clrscope::com {

struct ICorProfilerInfo : IUnknown {
    static constexpr Guid iid{"28B5557D-3F3F-48B4-90B2-5F9EEA2F6C48"};
    static constexpr int version = 1;
    Method<ObjectId, ClassId*> get_class_from_object;
    Method<ModuleId, TypeDefToken, ClassId*> get_class_from_token;
    Method<FunctionId, Address*, U32*> get_code_info;
    Method<EventMask*> get_event_mask;
    Method<Address, FunctionId*> get_function_from_ip;
    Method<ModuleId, Token, FunctionId*> get_function_from_token;
    Method<ThreadId, void**> get_handle_from_thread;
    Method<ObjectId, U32*> get_object_size;
    Method<ClassId, ElementType*, ClassId*, U32*> is_array_class;
    Method<ThreadId, OsThreadId*> get_thread_info;
    Method<ThreadId*> get_current_thread_id;
    Method<ClassId, ModuleId*, TypeDefToken*> get_class_id_info;
    Method<FunctionId, ClassId*, ModuleId*, MethodDefToken*> get_function_info;
    Method<EventMask> set_event_mask;
    Method<FunctionEnter*, FunctionLeave*, FunctionTailcall*> set_enter_leave_function_hooks;
    Method<FunctionIdMapper*> set_function_id_mapper;
    Method<FunctionId, const Guid*, Object**, MethodDefToken*> get_token_and_meta_data_from_function;
    Method<ModuleId, Address*, U32, U32*, char16_t*, AssemblyId*> get_module_info;
    Method<ModuleId, OpenFlags, const Guid*, Object**> get_module_meta_data;
    Method<ModuleId, MethodDefToken, const std::uint8_t**, U32*> get_il_function_body;
    Method<ModuleId, ObjectOf<IMethodMalloc>**> get_il_function_body_allocator;
    Method<ModuleId, MethodDefToken, const std::uint8_t*> set_il_function_body;
    Method<AppDomainId, U32, U32*, char16_t*, ProcessId*> get_app_domain_info;
    Method<AssemblyId, U32, U32*, char16_t*, AppDomainId*, ModuleId*> get_assembly_info;
    Method<FunctionId> set_function_rejit;
    Method<> force_gc;
    Method<FunctionId, Bool, U32, const IlMapEntry*> set_il_instrumented_code_map;
    Method<Object**> get_inproc_inspection_interface;
    Method<Object**> get_inproc_inspection_i_this_thread;
    Method<ThreadId, ContextId*> get_thread_context;
    Method<Bool, U32*> begin_inproc_debugging;
    Method<U32> end_inproc_debugging;
    Method<FunctionId, U32, U32*, IlToNativeMapEntry*> get_il_to_native_mapping;
};

struct ICorProfilerInfo2 : ICorProfilerInfo {
    static constexpr Guid iid{"CC0935CD-A518-487D-B0BB-A93214E65478"};
    static constexpr int version = 2;
    Method<ThreadId, StackSnapshotCallback*, SnapshotFlags, void*, const std::uint8_t*, U32> do_stack_snapshot;
    Method<FunctionEnter2*, FunctionLeave2*, FunctionTailcall2*> set_enter_leave_function_hooks2;
    Method<FunctionId, FrameInfo, ClassId*, ModuleId*, MethodDefToken*, U32, U32*, ClassId*> get_function_info2;
    Method<U32*, U32*, U32*> get_string_layout;
    Method<ClassId, FieldOffset*, U32, U32*, U32*> get_class_layout;
    Method<ClassId, ModuleId*, TypeDefToken*, ClassId*, U32, U32*, ClassId*> get_class_id_info2;
    Method<FunctionId, U32, U32*, CodeRange*> get_code_info2;
    Method<ModuleId, TypeDefToken, U32, const ClassId*, ClassId*> get_class_from_token_and_type_args;
    Method<ModuleId, MethodDefToken, ClassId, U32, const ClassId*, FunctionId*> get_function_from_token_and_type_args;
    Method<ModuleId, ObjectOf<ICorProfilerObjectEnum>**> enum_module_frozen_objects;
    Method<ObjectId, U32, U32*, std::int32_t*, Address*> get_array_object_info;
    Method<ClassId, U32*> get_box_class_layout;
    Method<ThreadId, AppDomainId*> get_thread_app_domain;
    Method<ClassId, FieldDefToken, Address*> get_rva_static_address;
    Method<ClassId, FieldDefToken, AppDomainId, Address*> get_app_domain_static_address;
    Method<ClassId, FieldDefToken, ThreadId, Address*> get_thread_static_address;
    Method<ClassId, FieldDefToken, ContextId, Address*> get_context_static_address;
    Method<ClassId, FieldDefToken, StaticType*> get_static_field_info;
    Method<U32, U32*, GenerationRange*> get_generation_bounds;
    Method<ObjectId, GenerationRange*> get_object_generation;
    Method<ExceptionClauseInfo*> get_notified_exception_clause_info;
};

struct ICorProfilerInfo3 : ICorProfilerInfo2 {
    static constexpr Guid iid{"B555ED4F-452A-4E54-8B39-B5360BAD32A0"};
    static constexpr int version = 3;
    Method<ObjectOf<ICorProfilerFunctionEnum>**> enum_jited_functions;
    Method<U32> request_profiler_detach;
    Method<FunctionIdMapper2*, void*> set_function_id_mapper2;
    Method<U32*, U32*> get_string_layout2;
    Method<FunctionEnter3*, FunctionLeave3*, FunctionTailcall3*> set_enter_leave_function_hooks3;
    Method<FunctionEnter3WithInfo*, FunctionLeave3WithInfo*, FunctionTailcall3WithInfo*>
        set_enter_leave_function_hooks3_with_info;
    Method<FunctionId, EltInfo, FrameInfo*, U32*, ArgumentInfo*> get_function_enter3_info;
    Method<FunctionId, EltInfo, FrameInfo*, ArgumentRange*> get_function_leave3_info;
    Method<FunctionId, EltInfo, FrameInfo*> get_function_tailcall3_info;
    Method<ObjectOf<ICorProfilerModuleEnum>**> enum_modules;
    Method<std::uint16_t*, RuntimeType*, std::uint16_t*, std::uint16_t*, std::uint16_t*, std::uint16_t*, U32, U32*,
           char16_t*>
        get_runtime_information;
    Method<ClassId, FieldDefToken, AppDomainId, ThreadId, Address*> get_thread_static_address2;
    Method<ModuleId, U32, U32*, AppDomainId*> get_app_domains_containing_module;
    Method<ModuleId, Address*, U32, U32*, char16_t*, AssemblyId*, ModuleFlags*> get_module_info2;
};

struct ICorProfilerInfo4 : ICorProfilerInfo3 {
    static constexpr Guid iid{"0D8FDCAA-6257-47BF-B1BF-94DAC88466EE"};
    static constexpr int version = 4;
    Method<ObjectOf<ICorProfilerThreadEnum>**> enum_threads;
    Method<> initialize_current_thread;
    Method<U32, const ModuleId*, const MethodDefToken*> request_rejit;
    Method<U32, const ModuleId*, const MethodDefToken*, HResult*> request_revert;
    Method<FunctionId, ReJitId, U32, U32*, CodeRange*> get_code_info3;
    Method<Address, FunctionId*, ReJitId*> get_function_from_ip2;
    Method<FunctionId, U32, U32*, ReJitId*> get_rejit_ids;
    Method<FunctionId, ReJitId, U32, U32*, IlToNativeMapEntry*> get_il_to_native_mapping2;
    Method<ObjectOf<ICorProfilerFunctionEnum>**> enum_jited_functions2;
    Method<ObjectId, std::size_t*> get_object_size2;
};

struct ICorProfilerInfo5 : ICorProfilerInfo4 {
    static constexpr Guid iid{"07602928-CE38-4B83-81E7-74ADAF781214"};
    static constexpr int version = 5;
    Method<EventMask*, HighEventMask*> get_event_mask2;
    Method<EventMask, HighEventMask> set_event_mask2;
};

struct ICorProfilerInfo6 : ICorProfilerInfo5 {
    static constexpr Guid iid{"F30A070D-BFFB-46A7-B1D8-8781EF7B698A"};
    static constexpr int version = 6;
    Method<ModuleId, ModuleId, MethodDefToken, Bool*, ObjectOf<ICorProfilerMethodEnum>**>
        enum_ngen_module_methods_inlining_this_method;
};

struct ICorProfilerInfo7 : ICorProfilerInfo6 {
    static constexpr Guid iid{"9AEECC0D-63E0-4187-8C00-E312F503F663"};
    static constexpr int version = 7;
    Method<ModuleId> apply_meta_data;
    Method<ModuleId, U32*> get_in_memory_symbols_length;
    Method<ModuleId, U32, std::uint8_t*, U32, U32*> read_in_memory_symbols;
};

struct ICorProfilerInfo8 : ICorProfilerInfo7 {
    static constexpr Guid iid{"C5AC80A6-782E-4716-8044-39598C60CFBF"};
    static constexpr int version = 8;
    Method<FunctionId, Bool*> is_function_dynamic;
    Method<Address, FunctionId*, ReJitId*> get_function_from_ip3;
    Method<FunctionId, ModuleId*, const std::uint8_t**, U32*, U32, U32*, char16_t*> get_dynamic_function_info;
};

struct ICorProfilerInfo9 : ICorProfilerInfo8 {
    static constexpr Guid iid{"008170DB-F8CC-4796-9A51-DC8AA0B47012"};
    static constexpr int version = 9;
    Method<FunctionId, ReJitId, U32, U32*, Address*> get_native_code_start_addresses;
    Method<Address, U32, U32*, IlToNativeMapEntry*> get_il_to_native_mapping3;
    Method<Address, U32, U32*, CodeRange*> get_code_info4;
};

struct ICorProfilerInfo10 : ICorProfilerInfo9 {
    static constexpr Guid iid{"2F1B5152-C869-40C9-AA5F-3ABE026BD720"};
    static constexpr int version = 10;
    Method<ObjectId, ObjectReferenceCallback*, void*> enumerate_object_references;
    Method<ObjectId, Bool*> is_frozen_object;
    Method<U32*> get_loh_object_size_threshold;
    Method<ReJitFlags, U32, const ModuleId*, const MethodDefToken*> request_rejit_with_inliners;
    Method<> suspend_runtime;
    Method<> resume_runtime;
};

struct ICorProfilerInfo11 : ICorProfilerInfo10 {
    static constexpr Guid iid{"06398876-8987-4154-B621-40A00D6E4D04"};
    static constexpr int version = 11;
    Method<const char16_t*, U32, U32*, char16_t*> get_environment_variable;
    Method<const char16_t*, const char16_t*> set_environment_variable;
};

struct ICorProfilerInfo12 : ICorProfilerInfo11 {
    static constexpr Guid iid{"27B24CCD-1CB1-47C5-96EE-98190DC30959"};
    static constexpr int version = 12;
    Method<U32, const EventPipeProviderConfig*, Bool, EventPipeSessionId*> event_pipe_start_session;
    Method<EventPipeSessionId, EventPipeProviderConfig> event_pipe_add_provider_to_session;
    Method<EventPipeSessionId> event_pipe_stop_session;
    Method<const char16_t*, EventPipeProviderId*> event_pipe_create_provider;
    Method<EventPipeProviderId, U32, U32*, char16_t*> event_pipe_get_provider_info;
    Method<EventPipeProviderId, const char16_t*, U32, std::uint64_t, U32, EventLevel, std::uint8_t, Bool, U32,
           const EventPipeParamDesc*, EventPipeEventId*>
        event_pipe_define_event;
    Method<EventPipeEventId, U32, const EventData*, const Guid*, const Guid*> event_pipe_write_event;
};

struct ICorProfilerInfo13 : ICorProfilerInfo12 {
    static constexpr Guid iid{"6E6C7EE2-0701-4EC2-9D29-2E8733B66934"};
    static constexpr int version = 13;
    Method<ObjectId, HandleType, ObjectHandleId*> create_handle;
    Method<ObjectHandleId> destroy_handle;
    Method<ObjectHandleId, ObjectId*> get_object_id_from_handle;
};

struct ICorProfilerInfo14 : ICorProfilerInfo13 {
    static constexpr Guid iid{"F460E352-D76D-4FE9-835F-F6AF9D6E862D"};
    static constexpr int version = 14;
    Method<ObjectOf<ICorProfilerObjectEnum>**> enumerate_non_gc_objects;
    Method<U32, U32*, NonGcHeapRange*> get_non_gc_heap_bounds;
    Method<const char16_t*, EventPipeProviderCallback*, EventPipeProviderId*> event_pipe_create_provider2;
};

struct ICorProfilerInfo15 : ICorProfilerInfo14 {
    static constexpr Guid iid{"B446462D-BD22-41DD-872D-DC714C49EB56"};
    static constexpr int version = 15;
    Method<ObjectCallback*, void*> enumerate_gc_heap_objects;
};

}  // namespace clrscope::com
