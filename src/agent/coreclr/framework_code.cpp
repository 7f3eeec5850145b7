// Locates addresses in .NET Framework's JIT-compiled code and NGen images.
#include "agent/coreclr/framework_code.h"

#include <algorithm>

#include "agent/coreclr/event_masks.h"
#include "agent/coreclr/loaded_image.h"
#include "agent/unwind/registered_code.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

// Past this, what is known of methods is forgotten and learnt again, which bounds the agent's memory.
constexpr size_t most_framework_methods = 30'000;
// Nothing tells when a nameless method is freed, and its place given to another.
constexpr uint64_t nameless_lifetime_ns = 1'000'000'000;

AddressRange extent_of(const RegisteredFunction& function) {
    return {function.base + function.part.begin, function.base + function.part.end};
}

bool is_native_module(const OwnMemory& memory, Address base) {
    const auto loaded = image_at(memory, base, metadata::Layout::mapped);
    return loaded && loaded->image.cli_header().value_or(metadata::CliHeader{}).native_header.size == 0;
}

}  // namespace

FrameworkCode::FrameworkCode(const Runtime& runtime, RuntimeEvents& events, Definitions& definitions,
                             const OwnMemory& memory)
    : runtime_(runtime), events_(events), memory_(memory), methods_(runtime, definitions, memory) {}

Status FrameworkCode::subscribe() {
    events_.keep_unloaded(true);
    return add_events(
        runtime_, EventMask::monitor_threads | EventMask::monitor_module_loads | EventMask::monitor_suspends,
        knows_dynamic_methods(runtime_) ? HighEventMask::monitor_dynamic_function_unloads : HighEventMask::none);
}

FrameworkCode::~FrameworkCode() {
    static_cast<void>(end_events(runtime_));
    events_.keep_unloaded(false);
}

std::optional<Located> FrameworkCode::locate(Address address, Position position) {
    const auto function = function_at(address);
    return function ? locate_in(*function, address, position) : locate_nameless(address);
}

std::optional<FunctionId> FrameworkCode::function_at(Address address) {
    const auto lookup = events_.begin_lookup();
    const Result<FunctionId> function =
        knows_dynamic_methods(runtime_)
            ? runtime_.get_function_from_ip3(address).transform([](FunctionVersion found) { return found.function; })
            : runtime_.get_function_from_ip(address);
    return function ? std::optional(*function) : std::nullopt;
}

// The runtime compiles a method once, and the agent asks for no ReJIT.
FrameworkCode::MethodCode& FrameworkCode::code_of(FunctionId function) {
    const auto [entry, is_new] = code_.try_emplace(function);
    MethodCode& code = entry->second;
    if (!is_new) return code;
    for (const CodeRange range : runtime_.get_code_info2(function).value_or({})) {
        code.parts.push_back({range.start, range.start + range.size});
    }
    const auto registered = code.parts.empty() ? std::nullopt : registered_function_at(code.parts.front().begin);
    const bool is_in_image = registered && image_at(memory_, registered->base, metadata::Layout::mapped);
    code.tier = is_in_image ? recording::Tier::precompiled : recording::Tier::optimised;
    return code;
}

Located FrameworkCode::locate_in(FunctionId function, Address address, Position position) {
    const Id method = methods_.define(function).id;
    MethodCode& code = code_of(function);
    const auto registered = registered_function_at(address);

    Address offset = 0;
    auto part = code.parts.begin();
    for (; part != code.parts.end() && !part->contains(address); ++part) offset += part->end - part->begin;
    if (part == code.parts.end()) {
        // Another profiler's ReJIT, say. It is listed so that it is forgotten with the method.
        part = code.parts.insert(part, {address, address + 1});
        offset = 0;
    }
    offset += address - part->begin;
    if (position == Position::returned_to && offset != 0) --offset;

    Located located{.frame = {.what = recording::FrameKind::managed,
                              .method = method,
                              .tier = code.tier,
                              .offset = static_cast<uint32_t>(offset)}};
    if (registered) {
        const AddressRange entry = extent_of(*registered);
        located.rule = managed_rule_at(memory_, registered->base, registered->part,
                                       {std::min(entry.begin, part->begin), std::max(entry.end, part->end)}, address);
        // Handlers follow the body, each with an entry of its own.
        located.is_handler = part == code.parts.begin() && entry.begin > part->begin;
    }
    return located;
}

// A dynamic method or an IL stub, of which every P/Invoke that marshals has one.
std::optional<Located> FrameworkCode::locate_nameless(Address address) {
    const auto registered = registered_function_at(address);
    if (!registered || is_native_module(memory_, registered->base)) return std::nullopt;
    const AddressRange extent = extent_of(*registered);
    if (nameless_.empty()) nameless_since_ns_ = monotonic_ns();
    if (std::ranges::none_of(nameless_, [&](AddressRange known) { return known.contains(address); }))
        nameless_.push_back(extent);
    return Located{managed_rule_at(memory_, registered->base, registered->part, extent, address),
                   {recording::FrameKind::stub}};
}

void FrameworkCode::forget_definitions() {
    methods_.forget_everything();
    code_.clear();
}

void FrameworkCode::take_unloaded(std::vector<AddressRange>& ranges) {
    const RuntimeEvents::Unloaded unloaded = events_.take_unloaded();
    // A domain takes with it code that belongs to no module of its own, such as its stubs and dynamic methods.
    if (unloaded.has_app_domain || methods_.size() > most_framework_methods) {
        methods_.forget_all_methods();
        code_.clear();
        ranges.push_back({0, ~Address{0}});
    }
    if (monotonic_ns() - nameless_since_ns_ >= nameless_lifetime_ns) {
        ranges.insert(ranges.end(), nameless_.begin(), nameless_.end());
        nameless_.clear();
    }
    if (!unloaded.modules.empty()) ranges.emplace_back();  // no method may be known, but stubs went too
    if (!methods_.forget(unloaded)) return;
    std::erase_if(code_, [&](const auto& entry) {
        if (methods_.is_defined(entry.first)) return false;
        ranges.insert(ranges.end(), entry.second.parts.begin(), entry.second.parts.end());
        return true;
    });
}

}  // namespace clrscope::agent
