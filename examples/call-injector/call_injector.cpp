// Rewrites each method of the program's own assemblies so that it first calls a function of the profiler.
#include <clrscope/clrscope.h>

#include <cstdio>
#include <mutex>
#include <set>

using namespace clrscope;

static void print_call(const char* method) noexcept { std::fprintf(stderr, "call %s\n", method); }

class CallInjector : public RewritingProfiler {
    // ReJIT works at start-up and after an attach alike.
    Status initialize(const Runtime& runtime) override { return runtime.set_event_mask(rejit_events); }

    Status module_attached_to_assembly(ModuleId module, AssemblyId assembly) override {
        return choose(module, assembly);
    }

    Status profiler_attach_complete() override {
        for (const ModuleId module : runtime().enum_modules().value()) {
            choose(module, runtime().get_module_info(module)->assembly).check();
        }
        return ok;
    }

    Status choose(ModuleId module, AssemblyId assembly) {
        const std::string name = runtime().get_assembly_info(assembly)->name;
        if (name.starts_with("System.") || name.starts_with("Microsoft.")) return ok;
        if (has_flags(runtime().get_module_info2(module)->flags, ModuleFlags::dynamic)) return ok;
        return rejit(methods_with_il(runtime(), module).value());
    }

    il::Outcome<> edit(MethodEditor& method) override {
        const char* name = keep(runtime().name_of(method.method()).value());
        const il::Code argument{il::op::ldc_i8(reinterpret_cast<std::intptr_t>(name)), il::op::conv_i()};
        method.body().prepend(argument + method.tokens().native_call(&print_call).value());
        return ok;
    }

    // The injected code holds the text's address for as long as the program runs.
    const char* keep(std::string text) {
        const std::lock_guard lock(mutex_);
        return texts_.insert(std::move(text)).first->c_str();
    }

    std::mutex mutex_;
    std::set<std::string> texts_;
};

CLRSCOPE_PROFILER(CallInjector, "41C8E6B3-9F27-4A50-B1D6-08E3A7C5294F");
