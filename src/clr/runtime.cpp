// The wrappers of ICorProfilerInfo.
#include "clrscope/runtime.h"

#include "clr/buffers.h"
#include "clrscope/com/info.h"

namespace clrscope {
namespace {

using clr::filled_if;
using clr::read_list;
using clr::read_name;
using namespace com;

struct InfoInterface {
    const Guid* iid;
    int version;
};

template <class... Info>
constexpr std::array<InfoInterface, sizeof...(Info)> info_interfaces{{{&Info::iid, Info::version}...}};

constexpr auto newest_info_first =
    info_interfaces<ICorProfilerInfo15, ICorProfilerInfo14, ICorProfilerInfo13, ICorProfilerInfo12, ICorProfilerInfo11,
                    ICorProfilerInfo10, ICorProfilerInfo9, ICorProfilerInfo8, ICorProfilerInfo7, ICorProfilerInfo6,
                    ICorProfilerInfo5, ICorProfilerInfo4, ICorProfilerInfo3, ICorProfilerInfo2, ICorProfilerInfo>;

template <class Item, class Info, class Interface>
Result<Enumerator<Item>> open_enumerator(const Runtime& runtime, Method<ObjectOf<Interface>**> Info::* slot) {
    static_assert(std::is_base_of_v<IEnumerator<Item>, Interface>);
    ObjectOf<Interface>* opened = nullptr;
    const HResult code = runtime.call(slot, &opened);
    if (failed(code)) return code;
    return Enumerator<Item>(ComPtr<IEnumerator<Item>>::adopt(opened));
}

}  // namespace

Result<Runtime> Runtime::from(Object* info) {
    if (!info) return HResult::pointer;
    for (const auto& [iid, version] : newest_info_first) {
        // The reference is never released: the runtime frees this object whatever its count, maybe before our last
        // copy.
        Runtime runtime;
        if (failed(com::call(info, &IUnknown::query_interface, iid, &runtime.info_))) continue;
        runtime.info_version_ = version;
        return runtime;
    }
    return HResult::no_interface;
}

Result<RuntimeInformation> Runtime::get_runtime_information() const {
    RuntimeInformation info;
    const Status status = read_name(info.version, [&](U32 capacity, U32* count, char16_t* text) {
        return call(&ICorProfilerInfo3::get_runtime_information, &info.clr_instance_id, &info.type, &info.major,
                    &info.minor, &info.build, &info.qfe, capacity, count, text);
    });
    return filled_if(status, info);
}

Result<EventMasks> Runtime::get_event_mask2() const {
    EventMasks masks;
    return filled_if(call(&ICorProfilerInfo5::get_event_mask2, &masks.low, &masks.high), masks);
}

Status Runtime::set_event_mask2(EventMask low, HighEventMask high) const {
    return call(&ICorProfilerInfo5::set_event_mask2, low, high);
}

Result<FunctionVersion> Runtime::get_function_from_ip3(Address ip) const {
    FunctionVersion found;
    return filled_if(call(&ICorProfilerInfo8::get_function_from_ip3, ip, &found.function, &found.rejit), found);
}

Result<bool> Runtime::is_function_dynamic(FunctionId function) const {
    Bool is_dynamic{};
    return filled_if(call(&ICorProfilerInfo8::is_function_dynamic, function, &is_dynamic), is_dynamic)
        .transform(is_true);
}

Result<DynamicFunctionInfo> Runtime::get_dynamic_function_info(FunctionId function) const {
    DynamicFunctionInfo info;
    const std::uint8_t* signature = nullptr;
    U32 signature_size = 0;
    const Status status = read_name(info.name, [&](U32 capacity, U32* count, char16_t* text) {
        return call(&ICorProfilerInfo8::get_dynamic_function_info, function, &info.module, &signature, &signature_size,
                    capacity, count, text);
    });
    info.signature = {signature, signature_size};
    return filled_if(status, info);
}

Result<FunctionInfo> Runtime::get_function_info(FunctionId function) const {
    FunctionInfo info;
    return filled_if(call(&ICorProfilerInfo::get_function_info, function, &info.class_id, &info.module, &info.token),
                     info);
}

Result<FunctionInfo2> Runtime::get_function_info2(FunctionId function, FrameInfo frame) const {
    FunctionInfo2 info;
    const Status status = read_list(info.type_arguments, [&](U32 capacity, U32* count, ClassId* arguments) {
        return call(&ICorProfilerInfo2::get_function_info2, function, frame, &info.class_id, &info.module, &info.token,
                    capacity, count, arguments);
    });
    return filled_if(status, info);
}

Result<std::vector<Address>> Runtime::get_native_code_start_addresses(FunctionId function, ReJitId rejit) const {
    std::vector<Address> starts;
    const Status status = read_list(starts, [&](U32 capacity, U32* count, Address* items) {
        return call(&ICorProfilerInfo9::get_native_code_start_addresses, function, rejit, capacity, count, items);
    });
    return filled_if(status, starts);
}

Result<std::vector<CodeRange>> Runtime::get_code_info4(Address native_code_start) const {
    std::vector<CodeRange> ranges;
    const Status status = read_list(ranges, [&](U32 capacity, U32* count, CodeRange* items) {
        return call(&ICorProfilerInfo9::get_code_info4, native_code_start, capacity, count, items);
    });
    return filled_if(status, ranges);
}

Result<ClassIdInfo2> Runtime::get_class_id_info2(ClassId class_id) const {
    ClassIdInfo2 info;
    const Status status = read_list(info.type_arguments, [&](U32 capacity, U32* count, ClassId* arguments) {
        return call(&ICorProfilerInfo2::get_class_id_info2, class_id, &info.module, &info.token, &info.parent, capacity,
                    count, arguments);
    });
    return filled_if(status, info);
}

Result<std::optional<ArrayClassInfo>> Runtime::is_array_class(ClassId class_id) const {
    ArrayClassInfo info;
    const HResult code =
        call(&ICorProfilerInfo::is_array_class, class_id, &info.element_type, &info.element_class, &info.rank);
    if (failed(code)) return code;
    if (code == HResult::ok_false) return std::nullopt;
    return info;
}

Result<Enumerator<ModuleId>> Runtime::enum_modules() const {
    return open_enumerator<ModuleId>(*this, &ICorProfilerInfo3::enum_modules);
}

Result<ModuleInfo2> Runtime::get_module_info2(ModuleId module) const {
    ModuleInfo2 info;
    const auto read = [&](Address* base_address, AssemblyId* assembly) {
        info = {};
        return read_name(info.name, [&](U32 capacity, U32* count, char16_t* text) {
            return call(&ICorProfilerInfo3::get_module_info2, module, base_address, capacity, count, text, assembly,
                        &info.flags);
        });
    };
    Status status = read(&info.base_address, &info.assembly);
    // A module that is still loading has a name and flags, but asking for the rest fails the whole call.
    if (status == HResult::data_incomplete) status = read(nullptr, nullptr);
    return filled_if(status, info);
}

Result<AssemblyInfo> Runtime::get_assembly_info(AssemblyId assembly) const {
    AssemblyInfo info;
    const Status status = read_name(info.name, [&](U32 capacity, U32* count, char16_t* text) {
        return call(&ICorProfilerInfo::get_assembly_info, assembly, capacity, count, text, &info.app_domain,
                    &info.manifest_module);
    });
    return filled_if(status, info);
}

Result<Object*> Runtime::open_meta_data(ModuleId module, OpenFlags flags, const Guid& iid) const {
    Object* opened = nullptr;
    const HResult code = call(&ICorProfilerInfo::get_module_meta_data, module, flags, &iid, &opened);
    if (failed(code)) return code;
    // On .NET Framework a resource module has no metadata, and the call still succeeds.
    if (!opened) return HResult::no_interface;
    return opened;
}

Result<Enumerator<ThreadId>> Runtime::enum_threads() const {
    return open_enumerator<ThreadId>(*this, &ICorProfilerInfo4::enum_threads);
}

Result<OsThreadId> Runtime::get_thread_info(ThreadId thread) const {
    OsThreadId os_thread{};
    return filled_if(call(&ICorProfilerInfo::get_thread_info, thread, &os_thread), os_thread);
}

Result<ThreadId> Runtime::get_current_thread_id() const {
    ThreadId thread{};
    return filled_if(call(&ICorProfilerInfo::get_current_thread_id, &thread), thread);
}

}  // namespace clrscope
