// Plays a runtime and its program. Its probes are never taken out, as those of dynamic methods are not.
#include "mock_runtime.h"

#include <array>
#include <mutex>

#include "agent/managed_api.h"
#include "agent/tracing/probes.h"
#include "agent/tracing/selection.h"
#include "agent/tracing/traced_methods.h"
#include "agent/values/known_types.h"
#include "agent/values/watch_probes.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

using namespace std::chrono_literals;

class NoManagedCode final : public CodeSource {
public:
    std::optional<Located> locate(Address /*address*/, Position /*position*/) override { return std::nullopt; }
    void take_unloaded(std::vector<AddressRange>& /*ranges*/) override {}
    void forget_definitions() override {}
};

void read_own_calls() {
    ApiPosition position{};
    std::array<ApiRow, 8> rows{};
    if (api_table().locate(&position) != 0) api_table().read_paths(position.root, rows.data(), rows.size());
}

}  // namespace

class MockRuntime::Events final : public EventSource {
public:
    Events(MockRuntime& runtime, EventBuffer& into, recording::Events asked_for)
        : buffer(into), wanted(asked_for), runtime_(runtime) {
        runtime_.events_.plug_in(*this);
    }
    ~Events() override { stop(); }

    recording::Events events() const override { return wanted; }
    std::vector<std::string> notices() const override { return {}; }
    std::string reason_for_collection(uint32_t /*code*/) const override { return "mock"; }
    bool collect_everything() override { return true; }
    void stop() override { runtime_.events_.unplug(); }
    bool is_alive(WeakHandle handle) const override { return static_cast<uint64_t>(handle) % 4 == 1; }
    void release(WeakHandle /*handle*/) override { --runtime_.handles_; }

    EventBuffer& buffer;
    const recording::Events wanted;

private:
    MockRuntime& runtime_;
};

MockRuntime& MockRuntime::only() {
    static auto& runtime = *new MockRuntime;
    return runtime;
}

MockRuntime::MockRuntime() {
    for (const char* name : {"A", "B", "C", "D"})
        methods_.push_back(*add_traced_method({.description = {{.name = name}}}));
    watched_.record.id = 1;
    watched_.slots.push_back({.role = Role::argument, .name = "pair", .type = simple_type(ElementType::object)});
    resident_.listen_for_tools();
}

Expected<std::unique_ptr<CodeSource>> MockRuntime::open_managed_code(Definitions& /*definitions*/,
                                                                     const OwnMemory& /*memory*/) {
    return std::make_unique<NoManagedCode>();
}

Expected<std::unique_ptr<EventSource>> MockRuntime::open_events(EventBuffer& buffer, recording::Events wanted) {
    return std::make_unique<Events>(*this, buffer, wanted);
}

Expected<> MockRuntime::start_rewriting(std::shared_ptr<Selection> selection,
                                        const std::function<bool()>& /*should_end*/) {
    selection_ = std::move(selection);
    if (selection_) choosing_.plug_in(*selection_);
    open_api_for_recording();
    return {};
}

void MockRuntime::stop_rewriting(bool /*restores_code*/) {
    close_api();
    choosing_.unplug();
}

ObjectLayout MockRuntime::object_layout() const {
    return {8, 8, [](TypeHandle /*handle*/) { return true; }};
}

void MockRuntime::learn(std::span<const TypeHandle> handles, uint64_t /*epoch*/) {
    const ValueType* const number = simple_type(ElementType::i8);
    const TypeFacts::Level fields{
        "Pair", {{"left", offsetof(MockPair, left), number}, {"right", offsetof(MockPair, right), number}}};
    for (const TypeHandle handle : handles) known_types().add(value_type_from({handle, "Pair", true, 0, {fields}}));
}

void MockRuntime::start_program() {
    const auto repeat = [this](auto step) {
        threads_.emplace_back([step](const std::stop_token& token) {
            while (!token.stop_requested()) step();
        });
    };
    for (int each = 0; each < 2; ++each) repeat([this] { work(1); });
    repeat([this] {
        const std::jthread brief([this] {
            if (const auto run = resident_.run()) run->thread_started();
            work(3);
        });
    });
    repeat([this] { collect_and_unload(); });
}

void MockRuntime::stop_program() { threads_.clear(); }

void MockRuntime::work(int steps) {
    for (int step = 0; step < steps; ++step) {
        for (int each = 0; each < 20; ++each) call(thread_random(), 5);
        watched_call(static_cast<int64_t>(thread_random() % 2000));
        raise_events();
        choosing_.use([](Selection& selection) {
            selection.wish_for("Mock.Method", true);
            selection.count(std::nullopt, {});
        });
        // Inside a call, so that calls outlive their traces.
        CallPath* const caller = enter_probe(methods_[0]);
        read_own_calls();
        std::this_thread::sleep_for(1ms);
        leave_probe(caller);
    }
}

void MockRuntime::call(uint64_t choices, int depth) {
    CallPath* const caller = enter_probe(methods_[choices % methods_.size()]);
    if (depth > 0) call(choices / methods_.size(), depth - 1);
    leave_probe(caller);
}

// Of so many types that the index of them grows while it is read.
void MockRuntime::watched_call(int64_t number) const {
    const MockPair pair{0x1000 + 8 * static_cast<TypeHandle>(number), number, number};
    const MockPair* const argument = &pair;
    OpenCall* const open = begin_call(&watched_);
    if (!open) return;
    for (;; learn_types(open)) {
        note_value(open, 0, static_cast<const void*>(&argument), 0);
        if (start_call(open) == 0) break;
    }
    std::this_thread::yield();
    if (end_call(open, channel::Ending::returned) != 0) keep_call(open);
}

void MockRuntime::raise_events() {
    events_.use([this](Events& events) {
        events.buffer.begin_compilation();
        events.buffer.end_compilation();
        if (events.wanted == recording::Events::none) return;
        const auto handle = static_cast<WeakHandle>(thread_random() | 1);
        if (events.buffer.note_allocation({"Mock", 24, 1000, handle})) ++handles_;
        events.buffer.note_exception("MockException");
        events.buffer.begin_wait();
        events.buffer.end_wait();
    });
}

void MockRuntime::collect_and_unload() {
    const uint64_t began_ns = monotonic_ns();
    if (const auto run = resident_.run()) {
        run->unload_gate().note_collection();
        run->unload_gate().wait_until_code_may_go();
    }
    events_.use([&](Events& events) {
        events.buffer.note_pause({}, began_ns, monotonic_ns());
        events.buffer.note_collection_end({.is_full = true}, began_ns);
    });
    if (thread_random() % 16 == 0) known_types().forget_handles();
    api_table().pause();
    std::this_thread::yield();
    api_table().resume();
    std::this_thread::sleep_for(20ms);
}

}  // namespace clrscope::agent
