// Asks for every callback, and prints as JSON what it saw of Traced.Witnessed. With `throw`, it throws instead.
#include <clrscope/mono.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

namespace clrscope::mono {
namespace {

class Witness : public Profiler {
    void initialize(const Options& options) override {
        if (const Option* when = options.find("throw"); when && when->value == "at once")
            throw std::runtime_error("planted");
        throws_ = options.find("throw") != nullptr;
        note("options", {options.name, options.text, options.items.size()});
        note("version", runtime_version());
        note("enabled", {enable_allocations(), enable_clauses(), enable_call_contexts(), enable_sampling()});
        set_events(~Events::none);
    }

    void runtime_initialized() override { note("too late", enable_allocations()); }

    void runtime_shutdown_begin() override {
        const auto name_samples = [this] {
            const ToolThread known;
            for (size_t each = 0; each < std::min(sample_count_.load(), samples_.size()); ++each) {
                if (const CompiledCode code = Domain::root().code_at(samples_[each]))
                    note("sampled", code.method().name());
            }
        };
        while_collections_may_run([&] { std::thread(name_samples).join(); });
        note("collections", {collections_.load(), moves_ != 0, resizes_ != 0});
    }

    void runtime_shutdown_end() override { std::printf("%s\n", nlohmann::json{"seen", seen_}.dump().c_str()); }

    void domain_loaded(Domain domain) override { note("domain loaded", domain.id()); }
    void domain_name(Domain /*domain*/, std::string_view name) override { note("domain name", name); }
    void domain_unloading(Domain domain) override { note("domain unloading", domain.id()); }
    void domain_unloaded(Domain /*domain*/) override { note("domain unloaded", true); }

    void image_loaded(Image image) override {
        if (image.name() == "Traced") note("image", {image.path(), image.is_dynamic(), image.bytes().size()});
    }

    void assembly_loaded(Assembly assembly) override { note("assembly", assembly.image().name()); }

    void class_loaded(Class loaded) override {
        if (is_ours(loaded)) note("class", loaded.name());
    }

    void sample(SampleMode mode) { note("sampling", set_sampling({mode, 500}) && sampling() == Sampling{mode, 500}); }

    void jit_done(Method method, CompiledCode code) override {
        if (method.name() == "Sampled") sample(SampleMode::process_time);
        if (method.name() == "Unsampled") sample(SampleMode::none);
        if (!is_ours(method.get_class())) return;
        if (throws_) throw std::runtime_error("planted");
        note("compiled",
             {method.name(), method.token().value(), method.il().size(), code.method() == method && code.size() > 0});
    }

    void method_free(Method method) override { note("freed", method.name()); }

    CallProbes call_filter(Method method) override {
        using enum CallProbes;
        return is_ours(method.get_class()) && method.name() == "Add"
                   ? enter | enter_context | every_exit | leave_context
                   : none;
    }

    void method_enter(Method method, const CallContext& context) override {
        if (!context) return;
        const Class type = context.get_this().as<Object>().value_or(Object()).get_class();
        nlohmann::json fields;
        for (const Field field : type.fields())
            fields.push_back({field.name(), field.type().name(), field.is_static()});
        note("enter",
             {method.full_name(), method.parameter_names(), fields, context.argument(0).as<int32_t>().value_or(0),
              context.argument(1).as<Object>().value_or(Object()).text(), static_cast<bool>(context.argument(2))});
    }

    void method_leave(Method /*method*/, const CallContext& context) override {
        if (!context) return;
        note("leave", {context.result().as<int64_t>().value_or(0), context.locals().at(0).as<int64_t>().value_or(0)});
    }

    void method_exception_leave(Method method, Object exception) override {
        if (is_ours(method.get_class())) note("left by", {method.name(), exception.get_class().name()});
    }

    void method_begin_invoke(Method method) override {
        if (is_ours(method.get_class())) note("invoked", method.name());
    }

    void exception_throw(Object exception) override { note("thrown", exception.get_class().name()); }

    void exception_clause(Method method, uint32_t /*index*/, ClauseKind kind, Object /*exception*/) override {
        if (is_ours(method.get_class()))
            note("clause", {method.name(), kind == ClauseKind::finally ? "finally" : "catch"});
    }

    void gc_event(GcStage stage, uint32_t /*generation*/) override { collections_ += stage == GcStage::end ? 1 : 0; }
    void gc_resize(size_t /*heap_size*/) override { ++resizes_; }
    void gc_moves(std::span<const Address> from_and_to) override { moves_ += from_and_to.size(); }
    void gc_allocation(Object object) override { note_ours("allocated", object); }
    void gc_finalizing_object(Object object) override { note_ours("finalizing", object); }
    void monitor_contention(Object object) override { note_ours("contention", object); }
    void monitor_failed(Object object) override { note_ours("gave up", object); }

    void gc_handle_created(uint32_t /*handle*/, GcHandleKind kind, Object object) override {
        if (object && kind == GcHandleKind::normal) note_ours("handle", object);
    }

    void thread_name(ThreadId /*thread*/, std::string_view name) override { note("thread", name); }

    void sample_hit(const Sample& hit) override {
        hit.walk([this](Method /*method*/, Address start, uint32_t offset) {
            if (const size_t index = sample_count_++; index < samples_.size()) samples_[index] = start + offset;
            return true;
        });
    }

    static bool is_ours(Class type) { return (type.enclosing() ? type.enclosing() : type).name() == "Witnessed"; }

    void note_ours(const char* kind, Object object) {
        if (is_ours(object.get_class())) note(kind, {object.get_class().name(), object.size()});
    }

    void note(const char* kind, nlohmann::json what) {
        const std::lock_guard lock(mutex_);
        seen_[kind].push_back(std::move(what));
    }

    bool throws_ = false;
    std::mutex mutex_;
    nlohmann::json seen_;
    std::atomic<size_t> collections_ = 0, moves_ = 0, resizes_ = 0, sample_count_ = 0;
    std::array<Address, 4096> samples_{};
};

}  // namespace
}  // namespace clrscope::mono

CLRSCOPE_MONO_PROFILER(clrscope::mono::Witness, witness);
