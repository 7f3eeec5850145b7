// The agent's entry point in Mono: forwards the runtime's callbacks to the parts that need them.
#include <functional>

#include "agent/managed_api.h"
#include "agent/mono/call_events.h"
#include "agent/mono/ending_signals.h"
#include "agent/mono/module_options.h"
#include "agent/mono/mono_adapter.h"
#include "agent/values/known_types.h"
#include "clrscope/mono.h"

namespace clrscope::agent {
namespace {

class AgentModule final : public mono::Profiler {
    void initialize(const mono::Options& options) override {
        // A tool adds the module to a command that may name it already.
        static bool is_loaded = false;
        if (std::exchange(is_loaded, true) || mono::is_compiling_ahead_of_time()) return;
        set_log(nullptr);  // the program's standard error is its own

        const auto plan = plan_from(options, StartUp::in_environment());
        if (!plan) return print_failure(plan.error());
        if (plan->dormant && plan->start_up.tool_channel.empty())
            static_cast<void>(adapter_.prepare_for(*plan->dormant, false));
        if (!resident_.start_with_program(plan->start_up)) return;
        adapter_.listen();
        if (resident_.run()) before_ending_signals([this] { resident_.shut_down(); });
    }

    void runtime_initialized() override { adapter_.runtime_initialized(); }

    void runtime_shutdown_begin() override {
        mono::while_collections_may_run([this] { resident_.shut_down(); });
    }

    void thread_started(mono::ThreadId thread) override {
        adapter_.thread_started(thread);
        if (const auto run = resident_.run()) run->thread_started();
    }

    void thread_name(mono::ThreadId thread, std::string_view name) override { adapter_.thread_named(thread, name); }
    void thread_stopped(mono::ThreadId thread) override { adapter_.thread_stopped(thread); }

    void image_loaded(mono::Image image) override { adapter_.images().add(image); }
    void image_unloading(mono::Image image) override { adapter_.images().remove(image); }
    void assembly_loaded(mono::Assembly assembly) override {
        adapter_.probed_methods().assembly_loaded(assembly.image());
    }

    // Hands the managed API its table, in each domain.
    void vtable_loaded(mono::VTable vtable) override {
        const mono::Class type = vtable.get_class();
        if (type.name() != "Agent" || type.name_space() != "ClrScope") return;
        const ApiTable* const table = &api_table();
        for (const mono::Field field : type.fields()) {
            if (field.name() == "table" && field.is_static() && field.type().element() == ElementType::i)
                vtable.set_static(field, static_cast<const void*>(&table));
        }
    }

    void code_generated(Address start, size_t size, mono::CodeKind kind, mono::Method method) override {
        // No other stub makes a call, and as leaves they need no entry.
        if (!method && kind != mono::CodeKind::helper && kind != mono::CodeKind::exception_handling) return;
        adapter_.generated_code().add(
            {{start, start + size}, method ? std::optional(identity_of(method, adapter_.images())) : std::nullopt});
    }

    void chunk_created(Address start, size_t size) override {
        adapter_.generated_code().add_chunk({start, start + size});
    }

    void chunk_destroyed(Address start) override {
        wait_for_samples_before(collected_at_ns_);
        adapter_.generated_code().remove_chunk(start);
    }

    void gc_event(mono::GcStage stage, uint32_t generation) override {
        if (stage == mono::GcStage::pre_start_world) collected_at_ns_ = monotonic_ns();
        adapter_.program_events().use([&](MonoEvents& events) { events.on_collection(stage, generation); });
    }

    void gc_allocation(mono::Object object) override {
        if (const uint64_t bytes = MonoEvents::weigh_allocation(object.size()))
            adapter_.program_events().use([&](MonoEvents& events) { events.on_sampled_allocation(object, bytes); });
    }

    void exception_throw(mono::Object exception) override {
        tell_recording([&](EventBuffer& buffer) { buffer.note_exception(exception.get_class().type().name()); });
    }

    void monitor_contention(mono::Object /*object*/) override { tell_recording(&EventBuffer::begin_wait); }
    void monitor_acquired(mono::Object /*object*/) override { tell_recording(&EventBuffer::end_wait); }
    void monitor_failed(mono::Object /*object*/) override { tell_recording(&EventBuffer::end_wait); }

    void jit_begin(mono::Method /*method*/) override { tell_recording(&EventBuffer::begin_compilation); }
    void jit_done(mono::Method /*method*/, mono::CompiledCode code) override {
        tell_recording(&EventBuffer::end_compilation);
        adapter_.generated_code().add_il_offsets(code);
    }
    void jit_failed(mono::Method /*method*/) override { tell_recording(&EventBuffer::end_compilation); }
    void method_begin_invoke(mono::Method /*method*/) override { tell_recording(&EventBuffer::begin_invocation); }
    void method_end_invoke(mono::Method /*method*/) override { tell_recording(&EventBuffer::end_invocation); }

    // Its finalizers have run since the last collection.
    void domain_unloading(mono::Domain /*domain*/) override {
        wait_for_samples_before(monotonic_ns());
        known_types().forget_handles();
    }

    void method_free(mono::Method method) override { adapter_.probed_methods().method_freed(method); }

    mono::CallProbes call_filter(mono::Method method) override { return adapter_.probed_methods().filter(method); }

    void method_enter(mono::Method method, const mono::CallContext& context) override {
        if (const ProbedMethod* const probed = adapter_.probed_methods().find(method)) enter_method(*probed, context);
    }

    void method_leave(mono::Method method, const mono::CallContext& context) override { leave_method(method, context); }
    void method_tail_call(mono::Method method, mono::Method /*target*/) override { leave_by_tail_call(method); }

    void method_exception_leave(mono::Method method, mono::Object exception) override {
        leave_by_exception(method, exception);
    }

    void tell_recording(auto tell) {
        adapter_.program_events().use([&](MonoEvents& events) { std::invoke(tell, events.buffer()); });
    }

    void wait_for_samples_before(uint64_t time_ns) {
        if (const auto run = resident_.run())
            mono::while_collections_may_run([&] { run->unload_gate().wait_for_samples_before(time_ns); });
    }

    MonoAdapter adapter_{*this};
    Resident resident_{adapter_};
    std::atomic<uint64_t> collected_at_ns_ = 0;
};

}  // namespace
}  // namespace clrscope::agent

CLRSCOPE_MONO_PROFILER(clrscope::agent::AgentModule, clrscope);
