// Follows domains, assemblies, modules and classes as they load and unload.
#include <atomic>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class LoadLog : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask2(
            EventMask::monitor_app_domain_loads | EventMask::monitor_assembly_loads | EventMask::monitor_module_loads |
                EventMask::monitor_class_loads | EventMask::monitor_function_unloads,
            HighEventMask::in_memory_symbols_updated | HighEventMask::add_assembly_references);
    }

    Status shutdown() override { return event("shutdown", 0); }

    Status app_domain_creation_started(AppDomainId id) override { return event("domain started", id); }
    Status app_domain_creation_finished(AppDomainId id, Status status) override {
        return event("domain created", id, status);
    }

    Status assembly_load_started(AssemblyId id) override { return event("assembly started", id); }
    Status assembly_load_finished(AssemblyId id, Status status) override {
        return event("assembly loaded", id, status);
    }
    Status assembly_unload_started(AssemblyId id) override { return event("assembly unloading", id); }
    Status assembly_unload_finished(AssemblyId id, Status status) override {
        ++unloaded_assemblies_;
        return event("assembly unloaded", id, status);
    }

    Status module_load_started(ModuleId id) override {
        const ModuleInfo2 module = runtime().get_module_info2(id).value();
        note("loading module", {id, module.name, module.assembly, module.base_address});
        return event("module started", id);
    }
    Status module_load_finished(ModuleId id, Status status) override { return event("module loaded", id, status); }
    Status module_attached_to_assembly(ModuleId id, AssemblyId assembly) override {
        note("attached", {id, assembly});
        return event("module attached", id);
    }
    Status module_unload_started(ModuleId id) override {
        note("unloading module", {id, runtime().get_module_info2(id).status()});
        return event("module unloading", id);
    }
    Status module_unload_finished(ModuleId id, Status status) override { return event("module unloaded", id, status); }

    Status module_in_memory_symbols_updated(ModuleId id) override {
        std::vector<std::uint8_t> room(runtime().get_in_memory_symbols_length(id).value() + 100);
        const Blob tail = runtime().read_in_memory_symbols(id, room.size() - 164, room).value();
        note("symbols", {id, room.size() - 100, tail});
        return ok;
    }

    Status class_load_started(ClassId id) override { return class_event("class started", id); }
    Status class_load_finished(ClassId id, Status status) override { return class_event("class loaded", id, status); }
    Status class_unload_started(ClassId id) override { return class_event("class unloading", id); }
    Status class_unload_finished(ClassId id, Status status) override {
        return class_event("class unloaded", id, status);
    }

    void checkpoint(std::string_view name, Values values) override {
        if (name == "watch") watched_class_ = static_cast<TypeDefToken>(values[0]);
        if (name == "are both unloaded") answer(values, unloaded_assemblies_ == 2);
        if (name != "describe") return;
        on_native_thread([&] {
            for (const ModuleId module : runtime().enum_modules().value()) describe(module);
        });
    }

    void describe(ModuleId id) const {
        const ModuleInfo2 module = runtime().get_module_info2(id).value();
        const ModuleInfo plain = runtime().get_module_info(id).value();
        const AssemblyInfo assembly = runtime().get_assembly_info(module.assembly).value();
        const AppDomainInfo domain = runtime().get_app_domain_info(assembly.app_domain).value();
        std::uint8_t symbols[4];
        note("module", {{"id", id},
                        {"names", {module.name, plain.name}},
                        {"magic", module.base_address != 0 ? read_at<std::uint16_t>(module.base_address) : 0},
                        {"bases", {module.base_address, plain.base_address}},
                        {"is_file", has_flags(module.flags, ModuleFlags::disk)},
                        {"is_dynamic", has_flags(module.flags, ModuleFlags::dynamic)},
                        {"is_collectible", has_flags(module.flags, ModuleFlags::collectible)},
                        {"assemblies", {module.assembly, plain.assembly}},
                        {"assembly_name", assembly.name},
                        {"manifest", assembly.manifest_module},
                        {"domain", {assembly.app_domain, domain.name, domain.process}},
                        {"domains", runtime().get_app_domains_containing_module(id)},
                        {"symbols_length", runtime().get_in_memory_symbols_length(id)},
                        {"symbols", runtime().read_in_memory_symbols(id, 0, symbols)}});
    }

    static Status event(const char* name, auto id, Status status = ok) {
        note("event", {name, id, status});
        return ok;
    }

    Status class_event(const char* name, ClassId id, Status status = ok) const {
        return runtime().get_class_id_info(id)->token == watched_class_ ? event(name, id, status) : ok;
    }

    std::atomic<TypeDefToken> watched_class_{TypeDefToken{1}};
    std::atomic<int> unloaded_assemblies_ = 0;
};

TEST_PROFILER(LoadLog, "loading");

}  // namespace
}  // namespace clrscope::tests
