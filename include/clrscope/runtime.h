// Calls into the runtime: ICorProfilerInfo, under its own method names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clrscope/com_ptr.h"
#include "clrscope/enumerator.h"
#include "clrscope/event_mask.h"
#include "clrscope/metadata_import.h"
#include "clrscope/profiling_types.h"

namespace clrscope {

// The highest version of ICorProfilerInfo that each runtime has.
namespace info_versions {
inline constexpr int net8 = 14;
inline constexpr int net9 = 15;
inline constexpr int net10 = 15;
}  // namespace info_versions

struct RuntimeInformation {
    std::uint16_t clr_instance_id = 0;
    RuntimeType type{};
    std::uint16_t major = 0;
    std::uint16_t minor = 0;
    std::uint16_t build = 0;
    std::uint16_t qfe = 0;
    std::string version;
};

struct FunctionInfo {
    ClassId class_id{};  // may be none for code that generic instantiations share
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

struct ModuleInfo {
    Address base_address = 0;  // zero for a Reflection.Emit module, and until the module has loaded
    std::string name;          // the file's path, or without a file the name in metadata
    AssemblyId assembly{};     // none until the module has loaded
};

struct ModuleInfo2 : ModuleInfo {
    ModuleFlags flags{};
};

struct AssemblyInfo {
    std::string name;
    AppDomainId app_domain{};
    ModuleId manifest_module{};
};

// A handle that is free to copy and good on any thread, until the runtime shuts down or detaches the profiler.
// A call that the runtime is too old for fails with HResult::no_interface. The runtime does not check ids: one whose
// module has been unloaded crashes the process.
class Runtime {
public:
    // Has version 0, so every call fails.
    Runtime() = default;

    // Finds the highest ICorProfilerInfo of the object that the runtime passes to Initialize.
    static Result<Runtime> from(com::Object* info);

    int info_version() const { return info_version_; }

    // Calls a slot of <clrscope/com/info.h> as it is declared.
    template <class Info, class... Parameters, class... Arguments>
    HResult call(com::Method<Parameters...> Info::* slot, Arguments... arguments) const {
        return info_version_ < Info::version ? HResult::no_interface : com::call(info_, slot, arguments...);
    }

    Result<RuntimeInformation> get_runtime_information() const;
    Result<EventMasks> get_event_mask2() const;
    Status set_event_mask2(EventMask low, HighEventMask high = HighEventMask::none) const;

    // Knows dynamic methods too. Inside a ReadyToRun image, an address that is not in a method can crash the runtime.
    Result<FunctionVersion> get_function_from_ip3(Address ip) const;
    Result<bool> is_function_dynamic(FunctionId function) const;
    Result<DynamicFunctionInfo> get_dynamic_function_info(FunctionId function) const;
    Result<FunctionInfo> get_function_info(FunctionId function) const;
    Result<FunctionInfo2> get_function_info2(FunctionId function, FrameInfo frame = {}) const;
    // One address for each tier that has been compiled.
    Result<std::vector<Address>> get_native_code_start_addresses(FunctionId function, ReJitId rejit = {}) const;
    Result<std::vector<CodeRange>> get_code_info4(Address native_code_start) const;

    // Fails with HResult::class_id_is_array for an array.
    Result<ClassIdInfo2> get_class_id_info2(ClassId class_id) const;
    // Empty for a class that is not an array.
    Result<std::optional<ArrayClassInfo>> is_array_class(ClassId class_id) const;

    Result<Enumerator<ModuleId>> enum_modules() const;
    Result<ModuleInfo2> get_module_info2(ModuleId module) const;
    Result<AssemblyInfo> get_assembly_info(AssemblyId assembly) const;

    // The runtime then keeps the module's metadata in a form that is larger and slower, for good.
    template <class MetaData = MetaDataImport>
    Result<MetaData> get_module_meta_data(ModuleId module, OpenFlags flags = OpenFlags::read) const {
        return open_meta_data(module, flags, MetaData::iid()).transform([](com::Object* opened) {
            return MetaData(ComPtr<typename MetaData::Interface>::adopt(opened));
        });
    }

    Result<Enumerator<ThreadId>> enum_threads() const;
    Result<OsThreadId> get_thread_info(ThreadId thread) const;
    // Fails with HResult::not_managed_thread on a thread that the runtime has not met.
    Result<ThreadId> get_current_thread_id() const;

private:
    Result<com::Object*> open_meta_data(ModuleId module, OpenFlags flags, const Guid& iid) const;

    com::Object* info_ = nullptr;
    int info_version_ = 0;
};

}  // namespace clrscope
