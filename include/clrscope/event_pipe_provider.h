// A profiler's own EventPipe provider, whose events dotnet-trace and other sessions can take.
#pragma once

#include <bit>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "clrscope/runtime.h"

namespace clrscope {

namespace detail {

struct ProviderState;

template <class T>
constexpr EventParameterType event_type_of() {
    using enum EventParameterType;
    if constexpr (std::is_enum_v<T>) {
        return event_type_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return boolean;
    } else if constexpr (std::is_same_v<T, char16_t>) {
        return character;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        constexpr EventParameterType by_size[][2] = {{uint8, int8}, {uint16, int16}, {uint32, int32}, {uint64, int64}};
        return by_size[std::countr_zero(sizeof(T))][std::is_signed_v<T>];
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == 4 ? float32 : float64;
    } else {
        static_assert(std::is_same_v<T, Guid>,
                      "a field is a number, an enum, a bool, a char16_t, a Guid, a std::string_view or a std::span");
        return guid;
    }
}

template <class T>
EventParameter event_parameter(std::string_view name, std::type_identity<T>) {
    return {std::string(name), event_type_of<T>()};
}
inline EventParameter event_parameter(std::string_view name, std::type_identity<std::string_view>) {
    return {std::string(name), EventParameterType::string};
}
template <class T>
EventParameter event_parameter(std::string_view name, std::type_identity<std::span<const T>>) {
    static_assert(!std::is_same_v<T, bool>, "readers disagree on the size of a bool in an array");
    return {std::string(name), EventParameterType::array, event_type_of<T>()};
}

class PayloadWriter {
public:
    template <class T>
    void add(const T& value) {
        add_bytes(&value, sizeof value);
    }
    void add(bool value) { add(Bool{value}); }
    void add(std::string_view text);
    template <class T>
    void add(std::span<const T> items) {
        add(static_cast<std::uint16_t>(items.size()));
        add_bytes(items.data(), items.size_bytes());
    }

    Status write(const Runtime& runtime, EventPipeEventId event, const Guid* activity, const Guid* related) const;

private:
    void add_bytes(const void* bytes, std::size_t count);

    std::vector<std::uint8_t> payload_;
    bool is_too_big_ = false;
};

}  // namespace detail

// Free to copy, and good on any thread and in any callback. A write that no session wants succeeds and does nothing.
template <class... Fields>
class EventPipeEvent {
public:
    // Its writes fail.
    EventPipeEvent() = default;

    // A payload of over 64 KB, which the runtime would drop, fails with HResult::too_big. Text ends at its first zero.
    Status write(Fields... values) const { return write_in_activity(nullptr, nullptr, values...); }

    // A null activity is the thread's own.
    Status write_in_activity(const Guid* activity, const Guid* related_activity, Fields... values) const {
        detail::PayloadWriter payload;
        (payload.add(values), ...);
        return payload.write(runtime_, id_, activity, related_activity);
    }

private:
    friend class EventPipeProvider;
    EventPipeEvent(const Runtime& runtime, EventPipeEventId id) : runtime_(runtime), id_(id) {}

    Runtime runtime_;
    EventPipeEventId id_{};
};

struct EventOptions {
    std::string name;
    std::uint32_t id = 0;  // zero takes the one after the highest so far
    std::uint64_t keywords = 0;
    std::uint32_t version = 0;
    EventLevel level = EventLevel::informational;
    std::uint8_t opcode = 0;
    bool needs_stack = false;
};

// What sessions want of a provider, after one has started or stopped.
struct ProviderDemand {
    bool is_enabled = false;
    EventLevel level{};
    std::uint64_t keywords = 0;
    std::vector<std::pair<std::string, std::string>> arguments;  // that session's filter data
};

// The runtime cannot delete a provider, so its events outlive this object. Its callback does not.
class EventPipeProvider {
public:
    using Callback = std::function<void(const ProviderDemand&)>;

    // Its calls fail.
    EventPipeProvider() = default;
    EventPipeProvider(EventPipeProvider&&) noexcept = default;
    EventPipeProvider& operator=(EventPipeProvider other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    // Waits for a callback that is running on another thread.
    ~EventPipeProvider();

    // `on_demand` needs ICorProfilerInfo14, and keeps the library loaded for good. It is called one call at a time, and
    // before create() returns if a session is waiting for this name. A library can create 64 providers with one.
    static Result<EventPipeProvider> create(const Runtime& runtime, std::string_view name, Callback on_demand = {});

    // define<std::string_view, int>("Compiled", "method", "size"): a name for the event, then one for each field.
    template <class... Fields>
    Result<EventPipeEvent<Fields...>> define(std::string_view name,
                                             std::conditional_t<true, std::string_view, Fields>... field_names) const {
        return define<Fields...>(EventOptions{std::string(name)}, field_names...);
    }

    // An id that has been used with the same version fails with HResult::invalid_argument.
    template <class... Fields>
    Result<EventPipeEvent<Fields...>> define(const EventOptions& options,
                                             std::conditional_t<true, std::string_view, Fields>... field_names) const {
        return define_event(options, {detail::event_parameter(field_names, std::type_identity<Fields>())...})
            .transform([&](EventPipeEventId id) { return EventPipeEvent<Fields...>(runtime(), id); });
    }

private:
    Result<EventPipeEventId> define_event(const EventOptions& options, std::vector<EventParameter> parameters) const;
    const Runtime& runtime() const;

    std::shared_ptr<detail::ProviderState> state_;
};

}  // namespace clrscope
