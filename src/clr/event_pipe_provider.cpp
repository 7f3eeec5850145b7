// Creates providers, leads the runtime's callback to the right one, and lays out payloads.
#include "clrscope/event_pipe_provider.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <set>

#include "clr/barrier.h"
#include "clr/own_library.h"
#include "clrscope/log.h"
#include "clrscope/text.h"

namespace clrscope {

struct detail::ProviderState {
    Runtime runtime;
    EventPipeProviderId id{};

    std::mutex defining;
    std::set<std::pair<std::uint32_t, std::uint32_t>> ids_and_versions;

    std::recursive_mutex calling;
    bool is_destroyed = false;
    EventPipeProvider::Callback on_demand;
};

namespace {

constexpr std::size_t most_payload_bytes = std::size_t{64} * 1024;

// The runtime passes a callback nothing that tells providers apart, so each gets a function of its own. It may call
// that function until the process ends, so these are never freed or used again.
constexpr std::size_t most_provider_callbacks = 64;
constinit std::array<std::shared_ptr<detail::ProviderState>*, most_provider_callbacks> called_providers{};
constinit std::atomic<std::size_t> next_called_provider = 0;

// The runtime has put a zero in place of each '=' and ';'.
std::vector<std::pair<std::string, std::string>> filter_arguments(const com::FilterData& filter) {
    std::string_view rest(reinterpret_cast<const char*>(filter.address), filter.size);
    const auto next = [&] {
        const std::string_view text = rest.substr(0, rest.find('\0'));
        rest.remove_prefix(std::min(text.size() + 1, rest.size()));
        return std::string(text);
    };
    std::vector<std::pair<std::string, std::string>> arguments;
    while (!rest.empty()) {
        std::string key = next();
        if (!key.empty()) arguments.emplace_back(std::move(key), next());
    }
    return arguments;
}

void tell_provider(std::size_t index, bool is_enabled, std::uint8_t level, std::uint64_t keywords,
                   const com::FilterData* filter) noexcept {
    try {
        detail::ProviderState& provider = **called_providers.at(index);
        ProviderDemand demand{is_enabled, EventLevel{level}, keywords};
        if (filter) demand.arguments = filter_arguments(*filter);
        const std::lock_guard lock(provider.calling);
        if (!provider.is_destroyed) provider.on_demand(demand);
    } catch (...) {
        clr::report_exception("a provider's callback");
    }
}

template <std::size_t index>
void CLRSCOPE_CALL provider_callback(const std::uint8_t*, com::U32 is_enabled, std::uint8_t level,
                                     std::uint64_t keywords, std::uint64_t, com::FilterData* filter, void*) noexcept {
    tell_provider(index, is_enabled != 0, level, keywords, filter);
}

template <std::size_t... indexes>
com::EventPipeProviderCallback* provider_callback_at(std::size_t index, std::index_sequence<indexes...>) {
    return std::array{&provider_callback<indexes>...}[index];
}

Result<EventPipeProviderId> create_with_callback(const std::shared_ptr<detail::ProviderState>& state,
                                                 std::string_view name) {
    const std::size_t index = next_called_provider++;
    if (index >= most_provider_callbacks) {
        write_log("the provider " + std::string(name) + " was not created: this library has made " +
                  std::to_string(most_provider_callbacks) + " with a callback. Keep providers, and use them again.");
        return HResult::too_big;
    }
    called_providers[index] = new std::shared_ptr(state);
    Result<EventPipeProviderId> id = state->runtime.event_pipe_create_provider2(
        name, provider_callback_at(index, std::make_index_sequence<most_provider_callbacks>()));
    if (id) clr::keep_own_library_loaded();
    return id;
}

}  // namespace

Result<EventPipeProvider> EventPipeProvider::create(const Runtime& runtime, std::string_view name, Callback on_demand) {
    EventPipeProvider provider;
    detail::ProviderState& state = *(provider.state_ = std::make_shared<detail::ProviderState>());
    state.runtime = runtime;
    state.on_demand = std::move(on_demand);
    const Result<EventPipeProviderId> id =
        state.on_demand ? create_with_callback(provider.state_, name) : runtime.event_pipe_create_provider(name);
    if (!id) return id.error();
    state.id = *id;
    return provider;
}

EventPipeProvider::~EventPipeProvider() {
    if (!state_) return;
    const std::lock_guard lock(state_->calling);
    state_->is_destroyed = true;
}

const Runtime& EventPipeProvider::runtime() const { return state_->runtime; }

Result<EventPipeEventId> EventPipeProvider::define_event(const EventOptions& options,
                                                         std::vector<EventParameter> parameters) const {
    if (!state_) return HResult::invalid_argument;
    std::unique_lock lock(state_->defining);
    auto& used = state_->ids_and_versions;
    const std::uint32_t highest = used.empty() ? 0 : used.rbegin()->first;
    const std::uint32_t id = options.id != 0 ? options.id : highest + 1;
    if (!used.emplace(id, options.version).second) return HResult::invalid_argument;
    lock.unlock();
    return state_->runtime.event_pipe_define_event(
        state_->id, {options.name, id, options.keywords, options.version, options.level, options.opcode,
                     options.needs_stack, std::move(parameters)});
}

void detail::PayloadWriter::add(std::string_view text) {
    const std::u16string units = to_utf16(text.substr(0, text.find('\0')));
    add_bytes(units.c_str(), (units.size() + 1) * sizeof(char16_t));
}

void detail::PayloadWriter::add_bytes(const void* bytes, std::size_t count) {
    is_too_big_ |= count > most_payload_bytes - payload_.size();
    const auto* first = static_cast<const std::uint8_t*>(bytes);
    if (!is_too_big_) payload_.insert(payload_.end(), first, first + count);
}

Status detail::PayloadWriter::write(const Runtime& runtime, EventPipeEventId event, const Guid* activity,
                                    const Guid* related) const {
    if (is_too_big_) return HResult::too_big;
    const Blob whole = payload_;
    return runtime.event_pipe_write_event(event, {&whole, whole.empty() ? 0U : 1U}, activity, related);
}

}  // namespace clrscope
