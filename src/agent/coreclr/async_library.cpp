// What the core library's tasks and async methods look like in memory, as the runtime tells it.
#include "agent/coreclr/async_library.h"

#include <algorithm>
#include <string>
#include <vector>

namespace clrscope::agent {
namespace {

class LibraryTypes {
public:
    LibraryTypes(const Runtime& runtime, ModuleId module, const MetaDataImport& names)
        : runtime_(runtime), module_(module), names_(names) {}

    TypeDefToken type(std::string_view name, Token enclosing = {}) const {
        return names_.find_type_def_by_name(name, enclosing).expect(name);
    }

    FieldDefToken field(TypeDefToken owner, std::string_view name) const {
        return names_.find_field(owner, name).expect(name);
    }

    ClassId load(std::string_view name, const std::vector<ClassId>& arguments = {}) const {
        const ClassId id = runtime_.get_class_from_token_and_type_args(module_, type(name), arguments).expect(name);
        const auto base = *reinterpret_cast<const ClassId*>(static_cast<Address>(id) + AwaitLayout::base_class);
        if (base != runtime_.get_class_id_info2(id).expect(name).parent)
            throw HResultError(HResult::not_supported, "the base class of " + std::string(name));
        return id;
    }

    AwaitLink link(std::string_view name, std::string_view field_name,
                   const std::vector<ClassId>& arguments = {}) const {
        const ClassId id = load(name, arguments);
        return {static_cast<Address>(id),
                offset_of_field(runtime_, id, field(type(name), field_name)).expect(field_name)};
    }

    // References come first in it, whatever its result is. Results of the three kinds confirm that.
    uint32_t awaiter_in_source() const {
        constexpr std::string_view source = "System.Threading.Tasks.Sources.ManualResetValueTaskSourceCore`1";
        const auto with = [&](const char* result) { return link(source, "_continuationState", {load(result)}).field; };
        const uint32_t offset = with("System.Boolean");
        if (offset != with("System.Object") || offset != with("System.Decimal"))
            throw HResultError(HResult::not_supported, source);
        return offset;
    }

private:
    const Runtime& runtime_;
    ModuleId module_;
    const MetaDataImport& names_;
};

}  // namespace

AsyncLibrary AsyncLibrary::learn(const Runtime& runtime, ModuleId module, const MetaDataImport& names) {
    const LibraryTypes types(runtime, module, names);
    const std::string tasks = "System.Threading.Tasks.", compiler = "System.Runtime.CompilerServices.";
    AsyncLibrary library;
    library.module = module;
    library.layout.task = types.link(tasks + "Task", "m_continuationObject");
    library.layout.list = types.link("System.Collections.Generic.List`1", "_items", {types.load("System.Object")});

    const TypeDefToken wrapper = types.type("ContinuationWrapper", types.type(compiler + "AsyncMethodBuilderCore"));
    const ClassId wrapper_class = runtime.get_class_from_token_and_type_args(module, wrapper).value();
    library.layout.wrappers = {
        types.link("System.Delegate", "_target"), types.link(tasks + "AwaitTaskContinuation", "m_action"),
        types.link(tasks + "ContinueWithTaskContinuation", "m_task"),
        AwaitLink{static_cast<Address>(wrapper_class),
                  offset_of_field(runtime, wrapper_class, types.field(wrapper, "_continuation")).value()}};

    const TypeDefToken builder = types.type(compiler + "AsyncTaskMethodBuilder`1");
    const TypeDefToken task_box = types.type("AsyncStateMachineBox`1", builder);
    library.task_box = {task_box, types.field(task_box, "StateMachine")};
    library.debug_task_box =
        names.find_type_def_by_name("DebugFinalizableAsyncStateMachineBox`1", builder).value_or({});
    const TypeDefToken pooling = types.type(compiler + "PoolingAsyncValueTaskMethodBuilder`1");
    library.pooled_box = {types.type("StateMachineBox`1", pooling),
                          types.field(types.type("StateMachineBox", pooling), "_valueTaskSource")};
    library.awaiter_in_source = types.awaiter_in_source();
    return library;
}

Result<uint32_t> offset_of_field(const Runtime& runtime, ClassId type, FieldDefToken field) {
    return runtime.get_class_layout(type).and_then([&](const ClassLayout& layout) -> Result<uint32_t> {
        for (const auto& [token, offset] : layout.fields) {
            if (token == field && offset % sizeof(Address) == 0) return offset;
        }
        return HResult::not_supported;
    });
}

}  // namespace clrscope::agent
