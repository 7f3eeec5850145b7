// The calls of EventPipe: sessions, providers and events.
#include <forward_list>

#include "clr/info_calls.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

// Keeps converted text in place for the length of a call.
class WideTexts {
public:
    const char16_t* keep(std::string_view text) { return texts_.emplace_front(to_utf16(text)).c_str(); }

private:
    std::forward_list<std::u16string> texts_;
};

EventPipeProviderConfig to_raw(const ProviderConfig& provider, WideTexts& texts) {
    return {texts.keep(provider.name), provider.keywords, provider.level,
            provider.filter_data.empty() ? nullptr : texts.keep(provider.filter_data)};
}

}  // namespace

Result<EventPipeSessionId> Runtime::event_pipe_start_session(std::span<const ProviderConfig> providers,
                                                             bool requests_rundown) const {
    WideTexts texts;
    std::vector<EventPipeProviderConfig> configs;
    for (const ProviderConfig& provider : providers) configs.push_back(to_raw(provider, texts));
    return get_one(*this, &ICorProfilerInfo12::event_pipe_start_session, count_of(configs), configs.data(),
                   Bool{requests_rundown});
}

Status Runtime::event_pipe_add_provider_to_session(EventPipeSessionId session, const ProviderConfig& provider) const {
    WideTexts texts;
    return call(&ICorProfilerInfo12::event_pipe_add_provider_to_session, session, to_raw(provider, texts));
}

Status Runtime::event_pipe_stop_session(EventPipeSessionId session) const {
    return call(&ICorProfilerInfo12::event_pipe_stop_session, session);
}

Result<EventPipeProviderId> Runtime::event_pipe_create_provider(std::string_view name) const {
    return get_one(*this, &ICorProfilerInfo12::event_pipe_create_provider, to_utf16(name).c_str());
}

Result<EventPipeProviderId> Runtime::event_pipe_create_provider2(std::string_view name,
                                                                 EventPipeProviderCallback* callback) const {
    return get_one(*this, &ICorProfilerInfo14::event_pipe_create_provider2, to_utf16(name).c_str(), callback);
}

Result<std::string> Runtime::event_pipe_get_provider_info(EventPipeProviderId provider) const {
    std::string name;
    const Status status = read_name(name, [&](U32 capacity, U32* count, char16_t* text) {
        return call(&ICorProfilerInfo12::event_pipe_get_provider_info, provider, capacity, count, text);
    });
    return filled_if(status, name);
}

Result<EventPipeEventId> Runtime::event_pipe_define_event(EventPipeProviderId provider,
                                                          const EventDefinition& event) const {
    WideTexts texts;
    std::vector<EventPipeParamDesc> parameters;
    parameters.reserve(event.parameters.size());
    for (const auto& [name, type, element_type] : event.parameters)
        parameters.push_back({type, element_type, texts.keep(name)});
    return get_one(*this, &ICorProfilerInfo12::event_pipe_define_event, provider, texts.keep(event.name), event.id,
                   event.keywords, event.version, event.level, event.opcode, Bool{event.needs_stack},
                   count_of(parameters), parameters.data());
}

Status Runtime::event_pipe_write_event(EventPipeEventId event, std::span<const Blob> parts, const Guid* activity_id,
                                       const Guid* related_activity_id) const {
    std::vector<EventData> data;
    for (const Blob part : parts) data.push_back({reinterpret_cast<Address>(part.data()), count_of(part), 0});
    return call(&ICorProfilerInfo12::event_pipe_write_event, event, count_of(data), data.data(), activity_id,
                related_activity_id);
}

}  // namespace clrscope
