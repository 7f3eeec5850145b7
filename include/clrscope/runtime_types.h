// What the calls of Runtime take and return, where the runtime has several parameters.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "clrscope/enumerator.h"
#include "clrscope/metadata_types.h"
#include "clrscope/profiling_types.h"

namespace clrscope {

struct RuntimeInformation {
    std::uint16_t clr_instance_id = 0;
    RuntimeType type{};
    std::uint16_t major = 0;
    std::uint16_t minor = 0;
    std::uint16_t build = 0;
    std::uint16_t qfe = 0;
    std::string version;
};

struct AppDomainInfo {
    std::string name;
    ProcessId process{};
};

struct AssemblyInfo {
    std::string name;
    AppDomainId app_domain{};
    ModuleId manifest_module{};
};

struct ModuleInfo {
    Address base_address = 0;  // zero for a Reflection.Emit module, and until the module has loaded
    std::string name;          // the file's path, or without a file the name in metadata
    AssemblyId assembly{};     // none until the module has loaded
};

struct ModuleInfo2 : ModuleInfo {
    ModuleFlags flags{};
};

struct ClassIdInfo {
    ModuleId module{};
    TypeDefToken token{};
};

struct ClassIdInfo2 : ClassIdInfo {
    ClassId parent{};
    std::vector<ClassId> type_arguments;
};

struct ArrayClassInfo {
    ElementType element_type{};
    ClassId element_class{};
    std::uint32_t rank = 0;
};

struct ClassLayout {
    std::vector<FieldOffset> fields;  // the class's own instance fields, not those it inherits
    std::uint32_t size = 0;
};

// Offsets from the start of a string object.
struct StringLayout2 {
    std::uint32_t length_offset = 0;
    std::uint32_t buffer_offset = 0;
};

struct StringLayout : StringLayout2 {
    std::uint32_t buffer_length_offset = 0;
};

struct ArrayDimension {
    std::uint32_t size = 0;
    std::int32_t lower_bound = 0;
};

struct ArrayObjectInfo {
    std::vector<ArrayDimension> dimensions;
    Address data = 0;  // moves with the array
};

struct FunctionInfo {
    ClassId class_id{};  // get_function_info gives none for a generic class
    ModuleId module{};
    MethodDefToken token{};
};

struct FunctionInfo2 : FunctionInfo {
    std::vector<ClassId> type_arguments;
};

struct DynamicFunctionInfo {
    ModuleId module{};
    Blob signature;  // valid until the method is unloaded
    std::string name;
};

template <class MetaData>
struct TokenAndMetaData {
    MethodDefToken token{};
    MetaData meta_data;
};

struct Inliners {
    Enumerator<ModuleMethod> methods;
    bool is_incomplete = false;  // some are in modules that have not loaded yet
};

// One call of a stack snapshot's visitor. The frame and the context are valid until it returns.
struct SnapshotFrame {
    FunctionId function{};  // none for a run of native frames
    Address ip = 0;
    FrameInfo frame{};
    Blob context;  // the system's CONTEXT, under SnapshotFlags::register_context
};

struct EnterInfo {
    FrameInfo frame{};                     // needs EventMask::enable_frame_info
    std::vector<ArgumentRange> arguments;  // needs EventMask::enable_function_args; `this` comes first
};

struct LeaveInfo {
    FrameInfo frame{};
    ArgumentRange result{};  // needs EventMask::enable_function_retval
};

// Which events of a provider a session takes.
struct ProviderConfig {
    std::string name;
    std::uint64_t keywords = ~std::uint64_t{};
    EventLevel level = EventLevel::verbose;
    std::string filter_data;  // "key=value;key=value"
};

struct EventParameter {
    std::string name;
    EventParameterType type{};
    EventParameterType element_type{};  // of an array
};

struct EventDefinition {
    std::string name;
    std::uint32_t id = 0;
    std::uint64_t keywords = 0;
    std::uint32_t version = 0;
    EventLevel level = EventLevel::informational;
    std::uint8_t opcode = 0;
    bool needs_stack = false;
    std::vector<EventParameter> parameters;
};

}  // namespace clrscope
