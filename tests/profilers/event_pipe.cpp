// Takes the events of the subject and the runtime, and writes some of its own.
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

Json json_of(const std::vector<EventValue>& values);

Json json_of(const auto& scalar) { return scalar; }

// An array's elements have no names.
Json json_of(const std::vector<EventValue>& values) {
    Json all;
    for (const auto& [name, value] : values)
        (name.empty() ? all.emplace_back() : all[name]) = std::visit([](auto& held) { return json_of(held); }, value);
    return all;
}

class EventLog : public TestProfiler {
    static constexpr Guid sample_guid{"00112233-4455-6677-8899-AABBCCDDEEFF"};

    Status initialize(const Runtime& runtime) override {
        runtime.set_event_mask2(EventMask::none, HighEventMask::monitor_event_pipe).check();
        provider_ = *EventPipeProvider::create(runtime, "Tests-Native", [](const ProviderDemand& demand) {
            note("demand", {demand.is_enabled, demand.level, demand.keywords, demand.arguments});
        });
        session_ = *EventPipeSession::start(
            runtime, {{"Subjects-Shop", 0x4, EventLevel::informational, "flavour=mint"}, {"Tests-Plain"}});
        return ok;
    }

    Status event_pipe_provider_created(EventPipeProviderId provider) override {
        const std::string name = *runtime().event_pipe_get_provider_info(provider);
        if (name == "Subjects-Shop") session_.add_provider({"Subjects-Described"}).check();
        return ok;
    }

    Status event_pipe_event_delivered(const DeliveredEvent& delivered) override {
        const DecodedEvent event = *decode_event(runtime(), delivered);
        if (event.metadata.name.empty()) return ok;
        const EventMetadata& about = event.metadata;
        note("event", {{"provider", event.provider},
                       {"name", about.name},
                       {"about", {about.id, about.version, about.keywords, about.level, about.opcode}},
                       {"values", json_of(event.values)},
                       {"payload", delivered.data},
                       {"activity", delivered.activity_id ? Json(*delivered.activity_id) : Json()}});
        if (about.name == "Closing") note("stopped in delivery", {*event.find<std::string>("why"), session_.stop()});
        return ok;
    }

    void checkpoint(std::string_view name, Values) override {
        if (name == "write") write_events();
        if (name == "stop") note("stopped", session_.stop());
        if (name == "take the runtime's") on_native_thread([&] { take_events_of_runtime(); });
        if (name == "start another") session_ = *EventPipeSession::start(runtime(), {{"Subjects-Shop"}});
    }

    void write_events() {
        const auto sold =
            *provider_.define<bool, char16_t, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, int, unsigned,
                              std::int64_t, std::uint64_t, float, double, Guid, std::string_view>(
                {.name = "Sold", .id = 7, .keywords = 0x4, .version = 2, .level = EventLevel::warning, .opcode = 9},
                "flag", "letter", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64", "guid", "text");
        const auto write_sold = [&](std::string_view text) {
            return sold.write(true, u'é', -8, 200, -1600, 60000, -320000, 4000000000, INT64_MIN, UINT64_MAX, 0.5F, -0.1,
                              sample_guid, text);
        };
        const auto session =
            *EventPipeSession::start(runtime(), {{"Tests-Native", 0xC, EventLevel::verbose, "a=1;b=2"}});
        write_sold("grüß 😀").check();
        note("refused", write_sold(std::string(40'000, 'x')));
        note("refused", provider_.define<>({.name = "Again", .id = 7, .version = 2}).status());

        const auto plain = *EventPipeProvider::create(runtime(), "Tests-Plain");
        const std::int16_t sizes[] = {1, -2, 3};
        plain.define<>("Empty")->write_in_activity(&sample_guid, nullptr).check();
        plain.define<std::span<const std::int16_t>, GcReason>("Listed", "sizes", "reason")
            ->write(sizes, GcReason::induced)
            .check();
    }

    void take_events_of_runtime() {
        constexpr std::uint64_t gc_loader_jit_contention_and_exceptions = 0xC019;
        session_ = *EventPipeSession::start(runtime(), {{runtime_provider, gc_loader_jit_contention_and_exceptions}});
        note("call after start", runtime().enum_threads().status());
    }

    Status shutdown() override {
        note("stopped at shutdown", session_.stop());
        return ok;
    }

    EventPipeProvider provider_;
    EventPipeSession session_;
};

TEST_PROFILER(EventLog, "event pipe");

}  // namespace
}  // namespace clrscope::tests
