// Counts the entries and exits of RewrittenMethods and of a framework operator, and takes the subject's steps.
#include <clrscope/rewriting_profiler.h>

#include <forward_list>
#include <map>
#include <mutex>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

using Counter = std::atomic<int>;

void count_probe(Counter* counter) noexcept { ++*counter; }

il::Code counting(const ModuleTokens& tokens, Counter& counter, Transition transition) {
    return il::Code{il::op::ldc_i8(reinterpret_cast<std::intptr_t>(&counter)), il::op::conv_u()} +
           tokens.native_call(&count_probe, transition).value();
}

// Uses every kind of token.
il::Code managed_call(const ModuleTokens& tokens, const std::string& name) {
    using enum ElementType;
    const Token target = tokens.type("Subjects", "Subjects.Tally+Injected").value();
    const auto signature = MethodSignature::static_method(void_type, {string, string, object, object});
    return {il::op::ldstr(tokens.string(name + " ✓").value()),
            il::op::ldsfld(tokens.field(target, "Field", string).value()),
            il::op::load_int32(5),
            il::op::box(tokens.type("System.Runtime", "System.Environment+SpecialFolder").value()),
            il::op::load_int32(0),
            il::op::newarr(tokens.type(TypeSignature::sz_array(i4)).value()),
            il::op::call(tokens.method(target, "Call", signature).value())};
}

il::Code bad_code(std::string_view name) {
    if (name == "BadStack") return {il::op::pop()};
    if (name == "BadLocal") return {il::op::load(il::Local{0}), il::op::pop()};
    if (name == "BadArgument") return {il::op::load_argument(0), il::op::pop()};
    if (name == "BadToken") return {il::op::ldsfld(FieldDefToken{0x04ffffff}), il::op::pop()};
    throw std::runtime_error("the author's own");
}

class CallCounter : public RewritingProfiler {
    struct Counters {
        Counter edited, entered, left, faulted;
    };

    Status initialize(const Runtime& runtime) override {
        note("without_events", {rewrite_at_first_jit(ModuleId{}), rejit({})});
        return runtime.set_event_mask2(first_jit_events | rejit_events);
    }

    Status initialize_for_attach(const Runtime& runtime, Blob) override {
        return runtime.set_event_mask2(rejit_events);
    }

    Status profiler_attach_complete() override {
        for (const ModuleId module : runtime().enum_modules().value()) find_methods(module);
        attached_ = true;
        attached_.notify_all();
        return ok;
    }

    Status module_load_finished(ModuleId module, Status) override {
        const std::vector<ModuleMethod> found = find_methods(module);
        if (at_load_ == "first_jit") return rewrite_at_first_jit(found);
        return at_load_ == "rejit" ? rejit(found) : ok;
    }

    Status module_unload_started(ModuleId module) override {
        note("unloaded", runtime().get_module_info(module)->name);
        return RewritingProfiler::module_unload_started(module);
    }

    std::vector<ModuleMethod> find_methods(ModuleId module) {
        const ModuleInfo2 info = runtime().get_module_info2(module).value();
        if (!info.name.ends_with("/Subjects.dll") && !info.name.ends_with("/System.Runtime.Numerics.dll")) return {};
        std::vector<ModuleMethod> found;
        const std::lock_guard held(lock_);
        for (const ModuleMethod method : methods_with_il(runtime(), module).value()) {
            const std::string name = runtime().name_of(method).value();
            const bool is_chosen = name.starts_with("Subjects.RewrittenMethods.") ||
                                   name == "System.Numerics.Complex.op_Addition(Complex, Complex)";
            if (is_chosen) found.push_back(method);
            if (is_chosen || name == "Subjects.Rewriting.Inliner(int)")
                by_name_.try_emplace(short_name(method), method);
        }
        if (!has_flags(info.flags, ModuleFlags::collectible)) all_.insert(all_.end(), found.begin(), found.end());
        return found;
    }

    std::string short_name(ModuleMethod method) const {
        const MetaDataImport importer = runtime().get_module_meta_data(method.module).value();
        const MethodProps props = importer.get_method_props(method.token).value();
        const bool is_generated = importer.get_type_def_props(props.type)->name.starts_with('<');
        return is_generated && props.name != "MoveNext" ? "generated" : props.name;
    }

    il::Outcome<> edit(MethodEditor& method) override {
        const std::string name = short_name(method.method());
        if (name.starts_with("Bad")) {
            method.body().prepend(bad_code(name));
            return ok;
        }
        const ModuleTokens& tokens = method.tokens();
        if (name == "Switch" || name == "op_Addition") method.body().prepend(managed_call(tokens, name));
        // So that no offset is near its old place.
        for (const auto at : method.body().positions_of(il::Op::call)) {
            method.body().insert_before(at, il::Code(40, il::op::nop()));
        }
        const std::lock_guard held(lock_);
        Counters& counters = counters_[name];
        ++counters.edited;
        return method.wrap({.enter = counting(tokens, counters.entered, Transition::suppressed),
                            .leave = counting(tokens, counters.left, Transition::full),
                            .fault = counting(tokens, counters.faulted, Transition::none)});
    }

    void reach(std::string_view step) {
        if (at_load_.empty()) attached_.wait(false);
        if (step == "report") return report();
        step_ = &steps_.emplace_front(step);
        on_native_thread([&] { take_step(step).check(); });
    }

    Status take_step(std::string_view step) {
        const auto named = [&](const char* name) { return std::vector{by_name_.at(name)}; };
        if (step == "rejit") return rejit(all_);
        if (step == "rejit_leaf") return rejit(named("Leaf"));
        if (step == "rejit_lines") return rejit(named("OuterLine"));
        if (step == "rejit_nothing") return rejit({{{all_[0].module, MethodDefToken{0x06ffffff}}}});
        if (step == "revert_inliner") return revert(named("ChosenInliner"));
        if (step == "revert_all") return revert_all();
        if (step == "bare") return runtime().request_rejit({{by_name_.at("Leaf"), by_name_.at("op_Addition")}});
        if (step.starts_with("bare_inlin")) return runtime().request_rejit(named("Inliner"));
        if (step == "bare_revert") {
            note("reverted",
                 runtime().request_revert({{by_name_.at("Leaf"), by_name_.at("op_Addition"), by_name_.at("Inliner")}}));
        }
        return ok;
    }

    void report() {
        Json counts = Json::object();
        const std::lock_guard held(lock_);
        for (auto& [name, each] : counters_) {
            counts[name] = {{"edited", each.edited.exchange(0)},
                            {"entered", each.entered.exchange(0)},
                            {"left", each.left.exchange(0)},
                            {"faulted", each.faulted.exchange(0)}};
        }
        note("counts", counts);
    }

    const std::string& step() const { return *step_; }

    // The steps named "bare..." use the runtime's calls and MethodEditor without the base class.
    Status get_rejit_parameters(ModuleId module, MethodDefToken token, const FunctionControl& control) override {
        if (!step().starts_with("bare")) return RewritingProfiler::get_rejit_parameters(module, token, control);
        if (short_name({module, token}) == "Inliner") {
            return control.set_codegen_flags(step() == "bare_inlining_on" ? CodegenFlags::none
                                                                          : CodegenFlags::disable_inlining);
        }
        MethodEditor method = MethodEditor::open(runtime(), {module, token}).value();
        return edit(method).and_then([&] { return method.replace_body(control); });
    }

    Result<bool> jit_inlining(FunctionId caller, FunctionId callee) override {
        if (step().starts_with("bare") && is_inliner(caller)) note("inlined_in", step());
        return RewritingProfiler::jit_inlining(caller, callee);
    }

    bool is_inliner(FunctionId function) const {
        return runtime().name_of(function).value() == "Subjects.Rewriting.Inliner(int)";
    }

    Status rejit_compilation_started(FunctionId function, ReJitId id, bool) override {
        return note_rejit("rejit_started", function, id, ok);
    }

    Status rejit_compilation_finished(FunctionId function, ReJitId id, Status status, bool) override {
        return note_rejit("rejit_finished", function, id, status);
    }

    Status note_rejit(std::string_view kind, FunctionId function, ReJitId id, Status status) {
        if (!is_inliner(function)) return ok;
        note(kind, {{"step", step()}, {"id", id}, {"status", status}, {"ids", runtime().get_rejit_ids(function)}});
        return ok;
    }

    struct Checkpoints : TestProfiler {
        explicit Checkpoints(CallCounter& counter) : owner(counter) {}
        void checkpoint(std::string_view step, Values) override { owner.reach(step); }
        CallCounter& owner;
    };

    Checkpoints checkpoints_{*this};
    const std::string at_load_ = std::getenv("AT_LOAD");
    std::atomic<bool> attached_ = false;
    std::forward_list<std::string> steps_{""};
    std::atomic<const std::string*> step_ = &steps_.front();
    std::mutex lock_;
    std::vector<ModuleMethod> all_;
    std::map<std::string, ModuleMethod> by_name_;
    std::map<std::string, Counters> counters_;
};

TEST_PROFILER(CallCounter, "rewriting");

}  // namespace
}  // namespace clrscope::tests
