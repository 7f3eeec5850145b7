// The calls about domains, assemblies and modules.
#include "clr/info_calls.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

template <class Info, class Ask>
Result<Info> read_module(Ask ask) {
    Info info;
    const auto read = [&](Address* base_address, AssemblyId* assembly) {
        info = {};
        return read_name(info.name, [&](U32 capacity, U32* count, char16_t* text) {
            return ask(info, base_address, capacity, count, text, assembly);
        });
    };
    Status status = read(&info.base_address, &info.assembly);
    // A module that is still loading has a name and flags, but asking for the rest fails the whole call.
    if (status == HResult::data_incomplete) status = read(nullptr, nullptr);
    return filled_if(status, info);
}

// For a Reflection.Emit module the runtime returns the module's flag where it means the error, and that reads as
// success.
HResult symbols_code(HResult code) {
    return code == static_cast<HResult>(ModuleFlags::dynamic) ? HResult::module_is_dynamic : code;
}

}  // namespace

Result<AppDomainInfo> Runtime::get_app_domain_info(AppDomainId app_domain) const {
    AppDomainInfo info;
    const Status status = read_name(info.name, [&](U32 capacity, U32* count, char16_t* text) {
        return call(&ICorProfilerInfo::get_app_domain_info, app_domain, capacity, count, text, &info.process);
    });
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

Result<Enumerator<ModuleId>> Runtime::enum_modules() const {
    return get_enumerator<ModuleId>(*this, &ICorProfilerInfo3::enum_modules);
}

Result<ModuleInfo> Runtime::get_module_info(ModuleId module) const {
    return read_module<ModuleInfo>(
        [&](ModuleInfo&, auto... parts) { return call(&ICorProfilerInfo::get_module_info, module, parts...); });
}

Result<ModuleInfo2> Runtime::get_module_info2(ModuleId module) const {
    return read_module<ModuleInfo2>([&](ModuleInfo2& info, auto... parts) {
        return call(&ICorProfilerInfo3::get_module_info2, module, parts..., &info.flags);
    });
}

Result<std::vector<AppDomainId>> Runtime::get_app_domains_containing_module(ModuleId module) const {
    return get_list(*this, &ICorProfilerInfo3::get_app_domains_containing_module, module);
}

Result<U32> Runtime::get_in_memory_symbols_length(ModuleId module) const {
    U32 length = 0;
    return filled_if(symbols_code(call(&ICorProfilerInfo7::get_in_memory_symbols_length, module, &length)), length);
}

Result<Blob> Runtime::read_in_memory_symbols(ModuleId module, U32 offset, std::span<std::uint8_t> bytes) const {
    U32 size = 0;
    const HResult code =
        call(&ICorProfilerInfo7::read_in_memory_symbols, module, offset, bytes.data(), count_of(bytes), &size);
    return Status(symbols_code(code)).transform([&] { return Blob(bytes.first(size)); });
}

Status Runtime::apply_meta_data(ModuleId module) const { return call(&ICorProfilerInfo7::apply_meta_data, module); }

Result<Object*> Runtime::open_meta_data(ModuleId module, OpenFlags flags, const Guid& iid) const {
    Object* opened = nullptr;
    const HResult code = call(&ICorProfilerInfo::get_module_meta_data, module, flags, &iid, &opened);
    if (failed(code)) return code;
    // On .NET Framework a resource module has no metadata, and the call still succeeds.
    if (!opened) return HResult::no_interface;
    return opened;
}

}  // namespace clrscope
