// The most used events of the runtime, under the names of its manifest.
#include "clr/known_events.h"

namespace clrscope::clr {

void describe_runtime_event(EventMetadata& event) {
    using enum EventParameterType;
    struct Field {
        const char* name;
        EventParameterType type;
    };
    constexpr EventParameterType pointer = sizeof(Address) == 8 ? uint64 : uint32;
    constexpr Field instance{"ClrInstanceID", uint16};

    const auto describe = [&](std::uint32_t id, std::uint32_t version, const char* name,
                              std::initializer_list<Field> fields) {
        if (event.id != id || event.version != version) return;
        event.name = name;
        for (const Field& field : fields) event.fields.push_back({field.name, field.type});
    };
    // clang-format off
    describe(1, 2, "GCStart", {{"Count", uint32}, {"Depth", uint32}, {"Reason", uint32}, {"Type", uint32}, instance,
        {"ClientSequenceNumber", uint64}});
    describe(2, 1, "GCEnd", {{"Count", uint32}, {"Depth", uint32}, instance});
    describe(3, 1, "GCRestartEEEnd", {instance});
    describe(9, 1, "GCSuspendEEBegin", {{"Reason", uint32}, {"Count", uint32}, instance});
    describe(10, 4, "GCAllocationTick", {{"AllocationAmount", uint32}, {"AllocationKind", uint32}, instance,
        {"AllocationAmount64", uint64}, {"TypeID", pointer}, {"TypeName", string}, {"HeapIndex", uint32},
        {"Address", pointer}, {"ObjectSize", uint64}});
    describe(80, 1, "ExceptionThrown", {{"ExceptionType", string}, {"ExceptionMessage", string},
        {"ExceptionEIP", pointer}, {"ExceptionHRESULT", uint32}, {"ExceptionFlags", uint16}, instance});
    describe(81, 2, "ContentionStart", {{"ContentionFlags", uint8}, instance, {"LockID", pointer},
        {"AssociatedObjectID", pointer}, {"LockOwnerThreadID", uint64}});
    describe(91, 1, "ContentionStop", {{"ContentionFlags", uint8}, instance, {"DurationNs", float64}});
    describe(143, 1, "MethodLoadVerbose", {{"MethodID", uint64}, {"ModuleID", uint64}, {"MethodStartAddress", uint64},
        {"MethodSize", uint32}, {"MethodToken", uint32}, {"MethodFlags", uint32}, {"MethodNamespace", string},
        {"MethodName", string}, {"MethodSignature", string}, instance});
    describe(143, 2, "MethodLoadVerbose", {{"MethodID", uint64}, {"ModuleID", uint64}, {"MethodStartAddress", uint64},
        {"MethodSize", uint32}, {"MethodToken", uint32}, {"MethodFlags", uint32}, {"MethodNamespace", string},
        {"MethodName", string}, {"MethodSignature", string}, instance, {"ReJITID", uint64}});
    describe(154, 1, "AssemblyLoad", {{"AssemblyID", uint64}, {"AppDomainID", uint64}, {"BindingID", uint64},
        {"AssemblyFlags", uint32}, {"FullyQualifiedAssemblyName", string}, instance});
    // clang-format on
}

}  // namespace clrscope::clr
