// The runtime's status codes and their symbolic names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// clang-format off
#define CLRSCOPE_HRESULTS(CODE) \
    CODE(0x00000000, ok, "S_OK") \
    CODE(0x00000001, ok_false, "S_FALSE") \
    CODE(0x00131106, truncation, "CLDB_S_TRUNCATION") \
    CODE(0x00131197, duplicate, "META_S_DUPLICATE") \
    CODE(0x80004001, not_implemented, "E_NOTIMPL") \
    CODE(0x80004002, no_interface, "E_NOINTERFACE") \
    CODE(0x80004003, pointer, "E_POINTER") \
    CODE(0x80004004, abort, "E_ABORT") \
    CODE(0x80004005, fail, "E_FAIL") \
    CODE(0x8000FFFF, unexpected, "E_UNEXPECTED") \
    CODE(0x80040110, no_aggregation, "CLASS_E_NOAGGREGATION") \
    CODE(0x80040111, class_not_available, "CLASS_E_CLASSNOTAVAILABLE") \
    CODE(0x80070002, file_not_found, "ERROR_FILE_NOT_FOUND") \
    CODE(0x80070003, path_not_found, "ERROR_PATH_NOT_FOUND") \
    CODE(0x80070005, access_denied, "E_ACCESSDENIED") \
    CODE(0x8007000B, bad_image_format, "COR_E_BADIMAGEFORMAT") \
    CODE(0x8007000E, out_of_memory, "E_OUTOFMEMORY") \
    CODE(0x80070057, invalid_argument, "E_INVALIDARG") \
    CODE(0x8007007A, insufficient_buffer, "ERROR_INSUFFICIENT_BUFFER") \
    CODE(0x80131101, file_bad_write, "CLDB_E_FILE_BADWRITE") \
    CODE(0x8013110D, incompatible, "CLDB_E_INCOMPATIBLE") \
    CODE(0x8013110E, file_corrupt, "CLDB_E_FILE_CORRUPT") \
    CODE(0x80131110, bad_update_mode, "CLDB_E_BADUPDATEMODE") \
    CODE(0x80131124, index_not_found, "CLDB_E_INDEX_NOTFOUND") \
    CODE(0x80131130, record_not_found, "CLDB_E_RECORD_NOTFOUND") \
    CODE(0x80131135, record_out_of_order, "CLDB_E_RECORD_OUTOFORDER") \
    CODE(0x80131154, too_big, "CLDB_E_TOO_BIG") \
    CODE(0x8013115F, invalid_token_type, "META_E_INVALID_TOKEN_TYPE") \
    CODE(0x8013118A, bad_metadata, "META_E_BADMETADATA") \
    CODE(0x80131192, bad_signature, "META_E_BAD_SIGNATURE") \
    CODE(0x80131193, bad_input_parameter, "META_E_BAD_INPUT_PARAMETER") \
    CODE(0x80131196, cannot_resolve_type_ref, "META_E_CANNOTRESOLVETYPEREF") \
    CODE(0x80131198, string_space_full, "META_E_STRINGSPACE_FULL") \
    CODE(0x801311C0, attribute_invalid_target, "META_E_CA_INVALID_TARGET") \
    CODE(0x801311C1, attribute_invalid_value, "META_E_CA_INVALID_VALUE") \
    CODE(0x801311C2, attribute_invalid_blob, "META_E_CA_INVALID_BLOB") \
    CODE(0x801311D4, not_in_enc_mode, "META_E_NOT_IN_ENC_MODE") \
    CODE(0x80131350, function_not_compiled, "CORPROF_E_FUNCTION_NOT_COMPILED") \
    CODE(0x80131351, data_incomplete, "CORPROF_E_DATAINCOMPLETE") \
    CODE(0x80131354, function_not_il, "CORPROF_E_FUNCTION_NOT_IL") \
    CODE(0x80131355, not_managed_thread, "CORPROF_E_NOT_MANAGED_THREAD") \
    CODE(0x80131356, call_only_from_init, "CORPROF_E_CALL_ONLY_FROM_INIT") \
    CODE(0x8013135B, not_yet_available, "CORPROF_E_NOT_YET_AVAILABLE") \
    CODE(0x8013135C, type_is_parameterized, "CORPROF_E_TYPE_IS_PARAMETERIZED") \
    CODE(0x8013135D, function_is_parameterized, "CORPROF_E_FUNCTION_IS_PARAMETERIZED") \
    CODE(0x8013135E, stack_snapshot_invalid_tgt_thread, "CORPROF_E_STACKSNAPSHOT_INVALID_TGT_THREAD") \
    CODE(0x8013135F, stack_snapshot_unmanaged_ctx, "CORPROF_E_STACKSNAPSHOT_UNMANAGED_CTX") \
    CODE(0x80131360, stack_snapshot_unsafe, "CORPROF_E_STACKSNAPSHOT_UNSAFE") \
    CODE(0x80131361, stack_snapshot_aborted, "CORPROF_E_STACKSNAPSHOT_ABORTED") \
    CODE(0x80131362, literals_have_no_address, "CORPROF_E_LITERALS_HAVE_NO_ADDRESS") \
    CODE(0x80131363, unsupported_call_sequence, "CORPROF_E_UNSUPPORTED_CALL_SEQUENCE") \
    CODE(0x80131364, asynchronous_unsafe, "CORPROF_E_ASYNCHRONOUS_UNSAFE") \
    CODE(0x80131365, class_id_is_array, "CORPROF_E_CLASSID_IS_ARRAY") \
    CODE(0x80131366, class_id_is_composite, "CORPROF_E_CLASSID_IS_COMPOSITE") \
    CODE(0x80131367, profiler_detaching, "CORPROF_E_PROFILER_DETACHING") \
    CODE(0x80131368, profiler_not_attachable, "CORPROF_E_PROFILER_NOT_ATTACHABLE") \
    CODE(0x80131369, unrecognized_pipe_msg_format, "CORPROF_E_UNRECOGNIZED_PIPE_MSG_FORMAT") \
    CODE(0x8013136A, profiler_already_active, "CORPROF_E_PROFILER_ALREADY_ACTIVE") \
    CODE(0x8013136B, profilee_incompatible_with_trigger, "CORPROF_E_PROFILEE_INCOMPATIBLE_WITH_TRIGGER") \
    CODE(0x8013136C, ipc_failed, "CORPROF_E_IPC_FAILED") \
    CODE(0x8013136D, profilee_process_not_found, "CORPROF_E_PROFILEE_PROCESS_NOT_FOUND") \
    CODE(0x8013136E, callback3_required, "CORPROF_E_CALLBACK3_REQUIRED") \
    CODE(0x8013136F, unsupported_for_attaching_profiler, "CORPROF_E_UNSUPPORTED_FOR_ATTACHING_PROFILER") \
    CODE(0x80131370, irreversible_instrumentation_present, "CORPROF_E_IRREVERSIBLE_INSTRUMENTATION_PRESENT") \
    CODE(0x80131371, runtime_uninitialized, "CORPROF_E_RUNTIME_UNINITIALIZED") \
    CODE(0x80131372, immutable_flags_set, "CORPROF_E_IMMUTABLE_FLAGS_SET") \
    CODE(0x80131373, profiler_not_yet_initialized, "CORPROF_E_PROFILER_NOT_YET_INITIALIZED") \
    CODE(0x80131374, inconsistent_with_flags, "CORPROF_E_INCONSISTENT_WITH_FLAGS") \
    CODE(0x80131375, profiler_cancel_activation, "CORPROF_E_PROFILER_CANCEL_ACTIVATION") \
    CODE(0x80131376, concurrent_gc_not_profilable, "CORPROF_E_CONCURRENT_GC_NOT_PROFILABLE") \
    CODE(0x80131378, debugging_disabled, "CORPROF_E_DEBUGGING_DISABLED") \
    CODE(0x80131379, timeout_waiting_for_concurrent_gc, "CORPROF_E_TIMEOUT_WAITING_FOR_CONCURRENT_GC") \
    CODE(0x8013137A, module_is_dynamic, "CORPROF_E_MODULE_IS_DYNAMIC") \
    CODE(0x8013137B, callback4_required, "CORPROF_E_CALLBACK4_REQUIRED") \
    CODE(0x8013137C, rejit_not_enabled, "CORPROF_E_REJIT_NOT_ENABLED") \
    CODE(0x8013137E, function_is_collectible, "CORPROF_E_FUNCTION_IS_COLLECTIBLE") \
    CODE(0x80131380, callback6_required, "CORPROF_E_CALLBACK6_REQUIRED") \
    CODE(0x80131382, callback7_required, "CORPROF_E_CALLBACK7_REQUIRED") \
    CODE(0x80131383, rejit_inlining_disabled, "CORPROF_E_REJIT_INLINING_DISABLED") \
    CODE(0x80131388, suspension_in_progress, "CORPROF_E_SUSPENSION_IN_PROGRESS") \
    CODE(0x80131389, not_gc_object, "CORPROF_E_NOT_GC_OBJECT") \
    CODE(0x8013138A, module_is_enc, "CORPROF_E_MODULE_IS_ENC") \
    CODE(0x80131509, invalid_operation, "COR_E_INVALIDOPERATION") \
    CODE(0x80131515, not_supported, "COR_E_NOTSUPPORTED") \
    CODE(0x80131522, type_load, "COR_E_TYPELOAD")
// clang-format on

namespace clrscope {

// Holds any HRESULT, whether or not it has a name here.
enum class HResult : std::uint32_t {
#define CLRSCOPE_ENUMERATOR(value, name, symbol) name = (value),
    CLRSCOPE_HRESULTS(CLRSCOPE_ENUMERATOR)
#undef CLRSCOPE_ENUMERATOR
};

constexpr bool failed(HResult code) { return (static_cast<std::uint32_t>(code) >> 31) != 0; }

// "E_INVALIDARG", or empty for a code without a name.
std::string_view symbol_of(HResult code);

// "E_INVALIDARG (0x80070057)", or the number alone.
std::string to_string(HResult code);

}  // namespace clrscope
