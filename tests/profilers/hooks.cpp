// Hooks the methods of Subjects.Hooked, with hooks that spoil every register that C++ may.
#include <atomic>
#include <cerrno>

#include "clr/last_error.h"
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

void spoil_registers_and_errno() {
    clr::set_last_error(EDOM);
    asm volatile(
        ".irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n mov $-1, %%\\register\n .endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr" ::
            : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",
              "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
}

// Empty for a function outside Subjects.Hooked.
std::string hooked_method_name(const Runtime& runtime, FunctionId function) {
    const ModuleId module = runtime.get_function_info(function)->module;
    if (!runtime.get_module_info(module)->name.ends_with("Subjects.dll")) return "";
    const std::string name = *runtime.name_of(function);
    constexpr std::string_view prefix = "Subjects.Hooked.";
    return name.starts_with(prefix) ? name.substr(prefix.size(), name.find_first_of("<(") - prefix.size()) : "";
}

std::string hexadecimal(Blob bytes) {
    std::string text;
    for (const std::uint8_t byte : bytes) text += {"0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    return text;
}

struct HookedMethod {
    std::string name;
    std::atomic<int> entered = 0;
    std::atomic<int> left = 0;
};

template <HookDetail detail>
class CallLog : public HookingProfiler<HookedMethod> {
    Status initialize(const Runtime&) override {
        note("installed", install_hooks(detail));
        note("installed", install_hooks(detail));
        return ok;
    }

    bool should_hook(FunctionId function, HookedMethod& method) override {
        method.name = hooked_method_name(runtime(), function);
        if (method.name.empty()) return false;
        note("asked", method.name);
        if (method.name == "Counted") counted_ = &method;
        if (method.name == "BreaksFilter") throw std::runtime_error("from the filter");
        return method.name != "Declined";
    }

    Status jit_compilation_started(FunctionId function, bool) override {
        if (hooked_method_name(runtime(), function) == "Counted") note("compiled", "Counted");
        return ok;
    }

    void enter(const EnteringCall& call, HookedMethod& method) override {
        ++method.entered;
        if (is_noted(method)) {
            const auto arguments = call.arguments().transform([](const std::vector<Blob>& all) {
                Json each = Json::array();
                for (const Blob argument : all) each.push_back(hexadecimal(argument));
                return each;
            });
            note("call", {"enter", method.name, arguments ? *arguments : Json(arguments.status()), exact_name(call)});
        }
        if (method.name == "BreaksHooks") throw std::runtime_error("from enter");
        spoil_registers_and_errno();
    }

    void leave(const LeavingCall& call, HookedMethod& method) override {
        ++method.left;
        if (is_noted(method))
            note("call", {"leave", method.name, call.result().transform(hexadecimal), exact_name(call)});
        if (method.name == "BreaksHooks") throw std::runtime_error("from leave");
        spoil_registers_and_errno();
    }

    void tail_call(const TailCall& call, HookedMethod& method) override {
        note("call", {"tail", method.name, nullptr, exact_name(call)});
        spoil_registers_and_errno();
    }

    void unwind(FunctionId, HookedMethod& method) override { note("call", {"unwind", method.name}); }

    Status shutdown() override {
        note("counted", {counted_->entered.load(), counted_->left.load()});
        return ok;
    }

    bool is_noted(const HookedMethod& method) const { return &method != counted_; }

    Json exact_name(const auto& call) const {
        return call.frame().and_then([&](FrameInfo frame) { return runtime().name_of(call.function(), frame); });
    }

    struct Checkpoints : TestProfiler {
        void checkpoint(std::string_view name, Values values) override { note("call", {"checkpoint", name, values}); }
    } checkpoints_;
    HookedMethod* counted_ = nullptr;
};

using ValueLog = CallLog<HookDetail::values>;
using CallsOnlyLog = CallLog<HookDetail::calls_only>;
TEST_PROFILER(ValueLog, "hooks with values");
TEST_PROFILER(CallsOnlyLog, "hooks for calls only");

// Cannot have hooks, after an attach or as a notification-only profiler.
class RefusedHooks : public HookingProfiler<> {
    Result<bool> load_as_notification_only() override { return std::getenv("NOTIFICATION_ONLY") != nullptr; }

    Status initialize(const Runtime& runtime) override {
        const Status status = install_hooks();
        note("refused", {status, runtime.get_event_mask2()->low});
        return ok;
    }

    TestProfiler log_;
};

TEST_PROFILER(RefusedHooks, "refused hooks");

class OlderHooks : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        loaded = runtime;
        constexpr EventMask wanted = EventMask::monitor_enter_leave | EventMask::enable_function_args;
        runtime.set_event_mask2(wanted | EventMask::disable_inlining).check();
        runtime.set_function_id_mapper(map).check();
        if (std::getenv("HOOKS") == std::string_view("1"))
            return runtime.set_enter_leave_function_hooks(enter, leave, tail_call);
        return runtime.set_enter_leave_function_hooks2(
            [](FunctionId function, com::ClientId, FrameInfo, com::ArgumentInfo* arguments) {
                note("arguments", arguments->range_count);
                enter(function);
            },
            [](FunctionId function, com::ClientId, FrameInfo, ArgumentRange*) { leave(function); },
            [](FunctionId function, com::ClientId, FrameInfo) { tail_call(function); });
    }

    static com::ClientId map(FunctionId function, Bool* is_hooked) {
        *is_hooked = Bool{!hooked_method_name(loaded, function).empty()};
        return static_cast<com::ClientId>(function);
    }
    static void enter(FunctionId function) { note("call", {"enter", hooked_method_name(loaded, function)}); }
    static void leave(FunctionId function) { note("call", {"leave", hooked_method_name(loaded, function)}); }
    static void tail_call(FunctionId function) { note("call", {"tail", hooked_method_name(loaded, function)}); }

    static inline Runtime loaded;
};

TEST_PROFILER(OlderHooks, "older hooks");

}  // namespace
}  // namespace clrscope::tests
