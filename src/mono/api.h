// Mono's functions, found in the process at run time. So a module links no Mono library, and suits any host.
#pragma once

#include <cstdint>
#include <string>

namespace clrscope::mono {

// As in Mono's public headers, with `void*` for each of its objects. Each name follows "mono_".
#define CLRSCOPE_MONO_FUNCTIONS(X)                                         \
    X(assembly_get_image, void*, void*)                                    \
    X(class_from_mono_type, void*, void*)                                  \
    X(class_get_byref_type, void*, void*)                                  \
    X(class_get_element_class, void*, void*)                               \
    X(class_get_fields, void*, void*, void**)                              \
    X(class_get_image, void*, void*)                                       \
    X(class_get_method_from_name, void*, void*, const char*, int)          \
    X(class_get_name, const char*, void*)                                  \
    X(class_get_namespace, const char*, void*)                             \
    X(class_get_nesting_type, void*, void*)                                \
    X(class_get_parent, void*, void*)                                      \
    X(class_get_rank, int, void*)                                          \
    X(class_get_type, void*, void*)                                        \
    X(class_get_type_token, uint32_t, void*)                               \
    X(class_is_valuetype, int32_t, void*)                                  \
    X(class_value_size, int32_t, void*, uint32_t*)                         \
    X(debug_enabled, int32_t)                                              \
    X(debug_find_method, void*, void*, void*)                              \
    X(debug_free_method_jit_info, void, void*)                             \
    X(debug_init, void, int)                                               \
    X(domain_get, void*)                                                   \
    X(domain_get_id, int32_t, void*)                                       \
    X(field_get_flags, uint32_t, void*)                                    \
    X(field_get_name, const char*, void*)                                  \
    X(field_get_offset, uint32_t, void*)                                   \
    X(field_get_type, void*, void*)                                        \
    X(field_static_set_value, void, void*, void*, const void*)             \
    X(free, void, void*)                                                   \
    X(gchandle_free, void, uint32_t)                                       \
    X(gchandle_get_target, void*, uint32_t)                                \
    X(gchandle_new_weakref, uint32_t, void*, int32_t)                      \
    X(get_root_domain, void*)                                              \
    X(get_runtime_build_info, char*)                                       \
    X(image_get_filename, const char*, void*)                              \
    X(image_get_name, const char*, void*)                                  \
    X(image_is_dynamic, int32_t, void*)                                    \
    X(image_rva_map, const uint8_t*, void*, uint32_t)                      \
    X(jit_aot_compiling, int32_t)                                          \
    X(jit_info_get_code_size, int, void*)                                  \
    X(jit_info_get_code_start, void*, void*)                               \
    X(jit_info_get_method, void*, void*)                                   \
    X(jit_info_table_find, void*, void*, void*)                            \
    X(metadata_free_mh, void, void*)                                       \
    X(method_full_name, char*, void*, int32_t)                             \
    X(method_get_class, void*, void*)                                      \
    X(method_get_header, void*, void*)                                     \
    X(method_get_name, const char*, void*)                                 \
    X(method_get_param_names, void, void*, const char**)                   \
    X(method_get_token, uint32_t, void*)                                   \
    X(method_header_get_code, const uint8_t*, void*, uint32_t*, uint32_t*) \
    X(method_header_get_locals, void**, void*, uint32_t*, int32_t*)        \
    X(method_signature, void*, void*)                                      \
    X(object_get_class, void*, void*)                                      \
    X(object_get_domain, void*, void*)                                     \
    X(object_get_size, unsigned, void*)                                    \
    X(profiler_call_context_free_buffer, void, void*)                      \
    X(profiler_call_context_get_argument, void*, void*, uint32_t)          \
    X(profiler_call_context_get_result, void*, void*)                      \
    X(profiler_call_context_get_this, void*, void*)                        \
    X(profiler_create, void*, void*)                                       \
    X(profiler_enable_allocations, int32_t)                                \
    X(profiler_enable_call_context_introspection, int32_t)                 \
    X(profiler_enable_clauses, int32_t)                                    \
    X(profiler_enable_sampling, int32_t, void*)                            \
    X(profiler_get_sample_mode, int32_t, void*, uint32_t*, uint32_t*)      \
    X(profiler_set_sample_mode, int32_t, void*, uint32_t, uint32_t)        \
    X(signature_get_param_count, uint32_t, void*)                          \
    X(signature_get_params, void*, void*, void**)                          \
    X(signature_get_return_type, void*, void*)                             \
    X(signature_is_instance, int32_t, void*)                               \
    X(stack_walk_async_safe, void, FrameVisitor, const void*, void*)       \
    X(string_chars, const char16_t*, void*)                                \
    X(string_length, int, void*)                                           \
    X(thread_info_attach, void*)                                           \
    X(thread_info_current_unchecked, void*)                                \
    X(thread_info_detach, void)                                            \
    X(thread_info_set_flags, void, int)                                    \
    X(threads_enter_gc_safe_region, void*, void**)                         \
    X(threads_enter_gc_unsafe_region, void*, void**)                       \
    X(threads_exit_gc_safe_region, void, void*, void**)                    \
    X(threads_exit_gc_unsafe_region, void, void*, void**)                  \
    X(type_get_name, char*, void*)                                         \
    X(type_get_type, int, void*)                                           \
    X(type_is_byref, int32_t, void*)                                       \
    X(vtable_class, void*, void*)                                          \
    X(vtable_domain, void*, void*)

using FrameVisitor = int32_t (*)(void* method, void* domain, void* start, int offset, void* state);

struct Api {
#define CLRSCOPE_MEMBER(name, Returned, ...) Returned (*name)(__VA_ARGS__) = nullptr;
    CLRSCOPE_MONO_FUNCTIONS(CLRSCOPE_MEMBER)
#undef CLRSCOPE_MEMBER
};

extern constinit Api api;

// `caller` is code of the Mono that loads the module, or of its host. Throws if a function is missing.
void find_api(const void* caller);
// Null if Mono exports none.
void* find_function(const std::string& name);
bool is_handled_by_mono(int signal);

// Frees what Mono allocated.
std::string take_text(char* text);

}  // namespace clrscope::mono
