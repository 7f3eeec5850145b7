// Names functions, classes and addresses in every kind of callback.
#include <clrscope/com/info.h>
#include <clrscope/names.h>

#include <cstdlib>
#include <mutex>
#include <set>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

// Passes on the calls that naming makes, and notes each module whose metadata is asked for.
class WatchedInfo : public com::ObjectOf<com::ICorProfilerInfo15> {
public:
    explicit WatchedInfo(const Runtime& real) : real_(real) {
        using Info = com::ICorProfilerInfo15;
        table = &slots_;
        pass_on<&Info::is_array_class, &Info::get_class_id_info2, &Info::get_module_info2, &Info::is_function_dynamic,
                &Info::get_dynamic_function_info, &Info::get_function_info2, &Info::get_function_from_ip,
                &Info::get_function_from_ip3>();
        slots_.query_interface = [](com::Object* self, const Guid*, com::Object** found) {
            return *found = self, HResult::ok;
        };
        slots_.get_module_meta_data = [](com::Object* self, ModuleId module, auto... rest) {
            const HResult code = real_of(self).call(&Info::get_module_meta_data, module, rest...);
            const ModuleFlags flags = real_of(self).get_module_info2(module)->flags;
            if (!failed(code)) note("opened", has_flags(flags, ModuleFlags::dynamic));
            return code;
        };
    }

private:
    static const Runtime& real_of(com::Object* self) { return static_cast<WatchedInfo*>(self)->real_; }

    template <auto slot, auto... others>
    void pass_on() {
        slots_.*slot = [](com::Object* self, auto... arguments) { return real_of(self).call(slot, arguments...); };
        if constexpr (sizeof...(others) > 0) pass_on<others...>();
    }

    Runtime real_;
    com::ICorProfilerInfo15 slots_{};
};

class Namer : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        self = this;
        names_ = Runtime::from(&watched_.emplace(runtime)).value();
        if (std::getenv("HOOKS")) {
            runtime
                .set_event_mask(EventMask::monitor_enter_leave | EventMask::enable_frame_info |
                                EventMask::disable_inlining)
                .check();
            // The runtime's own code would be named millions of times.
            runtime
                .set_function_id_mapper([](FunctionId function, Bool* is_hooked) {
                    *is_hooked = Bool{self->names_.name_of(function).value_or("").starts_with("Named.")};
                    return static_cast<com::ClientId>(function);
                })
                .check();
            return runtime.set_enter_leave_function_hooks3_with_info(entered, nullptr, nullptr);
        }
        return runtime.set_event_mask(EventMask::monitor_jit_compilation | EventMask::monitor_cache_searches |
                                      EventMask::monitor_class_loads | EventMask::monitor_module_loads |
                                      EventMask::monitor_exceptions | EventMask::monitor_gc |
                                      EventMask::monitor_object_allocated | EventMask::enable_object_allocated |
                                      EventMask::enable_stack_snapshot | EventMask::enable_frame_info);
    }

    static void entered(com::ClientId client, EltInfo call) {
        const auto function = static_cast<FunctionId>(client);
        note("entered", self->runtime().get_function_enter3_info(function, call).and_then([&](const EnterInfo& info) {
            return self->names_.name_of(function, info.frame);
        }));
    }

    Status jit_compilation_started(FunctionId function, bool) override { return meet("compiled", function); }
    Result<bool> jit_cached_function_search_started(FunctionId function) override {
        return meet("precompiled", function).transform([] { return true; });
    }
    Status class_load_started(ClassId type) override { return name("loading", type); }
    Status class_load_finished(ClassId type, Status) override {
        note("met class", {type, names_.name_of(type)});
        return name("loaded", type);
    }
    Status class_unload_started(ClassId type) override { return name("unloading", type); }
    Status object_allocated(ObjectId, ClassId type) override { return name("allocated", type); }
    Status object_references(ObjectId, ClassId type, std::span<const ObjectId>) override { return name("alive", type); }
    Status exception_search_function_enter(FunctionId function) override { return name("searched", function); }

    Status dynamic_method_jit_compilation_started(FunctionId function, bool, Blob) override {
        const auto signature = parse_method_signature(runtime().get_dynamic_function_info(function)->signature);
        note("dynamic", {names_.name_of(function), signature.transform([&](const MethodSignature& method) {
                             Json classes = Json::array();
                             for (const TypeSignature& type : method.parameters) {
                                 if (type.element == ElementType::internal)
                                     classes.push_back(names_.name_of(type.class_id));
                             }
                             return classes;
                         })});
        return ok;
    }

    Status exception_thrown(ObjectId exception) override {
        Json frames;
        const Status walked = runtime().do_stack_snapshot({}, [&](const SnapshotFrame& frame) {
            if (frame.function != FunctionId{})
                frames.push_back({names_.name_of(frame.function, frame.frame), names_.name_at(frame.ip)});
            return true;
        });
        note("thrown", {names_.name_of(runtime().get_class_from_object(exception).value()), frames, walked});
        return ok;
    }

    Status module_load_started(ModuleId module) override {
        note("early", names_.name_of(ModuleMethod{module, MethodDefToken{0x06000001}}));
        return ok;
    }

    Status module_unload_started(ModuleId) override {
        const std::scoped_lock lock(mutex_);
        named_.clear();
        return ok;
    }

    void checkpoint(std::string_view what, Values values) override {
        const auto function = static_cast<FunctionId>(values[0]);
        if (what == "class") note(what, names_.name_of(static_cast<ClassId>(values[0])));
        if (what == "function") note(what, names_.name_of(function));
        if (what == "address") note(what, names_.name_at(values[0]));
        if (what == "definition") note(what, names_.name_of(definition_of(function)));
        if (what == "code") on_native_thread([&] { note_code(function); });
        if (what == "signature") on_native_thread([&] { note_signature(definition_of(function)); });
        if (what == "mistakes") on_native_thread([&] { note_mistakes(definition_of(function)); });
        if (what == "parts") {
            const NameParts parts = name_parts_of(names_, function).value();
            note(what, {parts.type, parts.method, parts.generic_arguments, parts.parameters});
        }
    }

    ModuleMethod definition_of(FunctionId function) const {
        const FunctionInfo info = runtime().get_function_info(function).value();
        return {info.module, info.token};
    }

    void note_code(FunctionId function) const {
        const Address start = runtime().get_native_code_start_addresses(function)->at(0);
        note("code", names_.name_at(start + runtime().get_code_info4(start)->at(0).size / 2));
    }

    void note_signature(ModuleMethod method) const {
        const MetaDataImport importer = runtime().get_module_meta_data(method.module).value();
        const auto signature = parse_method_signature(importer.get_method_props(method.token)->signature).value();
        note("signature", {spell_signature(names_, method.module, signature, method.token),
                           spell_type(names_, method.module, signature.result)});
    }

    void note_mistakes(ModuleMethod method) const {
        const Runtime& real = runtime();
        note("mistakes",
             {{"no function", real.name_of(FunctionId{})},
              {"no class", real.name_of(ClassId{})},
              {"no module", real.name_of(ModuleMethod{})},
              {"no such method", real.name_of(ModuleMethod{method.module, MethodDefToken{0x06ffffff}})},
              {"no such type", spell_type(real, method.module, TypeSignature::class_type(TypeRefToken{0x01ffffff}))},
              {"half a type", spell_type(real, method.module, ElementType::ptr)},
              {"a class by address", spell_type(real, method.module, ElementType::internal)},
              {"a field as owner", spell_type(real, method.module, ElementType::i4, FieldDefToken{0x04000001})},
              {"native code", real.name_at(reinterpret_cast<Address>(&entered))}});
    }

    // With what ReflectedNames.cs needs to find the same function.
    Status meet(std::string_view callback, FunctionId function) {
        const FunctionInfo2 info = runtime().get_function_info2(function).value();
        note("met function", {function, names_.name_of(function), info.class_id, info.type_arguments});
        return name(callback, function);
    }

    template <class Id>
    Status name(std::string_view callback, Id id) {
        if (const std::scoped_lock lock(mutex_); !named_.emplace(callback, static_cast<Address>(id)).second) return ok;
        note(callback, names_.name_of(id));
        return ok;
    }

    static inline Namer* self = nullptr;
    std::optional<WatchedInfo> watched_;
    Runtime names_;
    std::mutex mutex_;
    std::set<std::pair<std::string_view, Address>> named_;
};

TEST_PROFILER(Namer, "names");

}  // namespace
}  // namespace clrscope::tests
