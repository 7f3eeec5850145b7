// Locates addresses in CoreCLR's JIT-compiled and precompiled code.
#include "agent/coreclr/managed_code.h"

#include <algorithm>

#include "agent/coreclr/code_header.h"
#include "agent/coreclr/tier.h"
#include "agent/unwind/instructions.h"
#include "agent/unwind/registered_code.h"

namespace clrscope::agent {
namespace {

using recording::Tier;

// Past this, what is known of methods is forgotten and learnt again, which bounds the agent's memory.
constexpr size_t most_known_methods = 30'000;

template <class Code>
const Code* code_around(const std::map<Address, Code>& by_end, Address address) {
    const auto next = by_end.upper_bound(address);
    return next != by_end.end() && next->second.extent.contains(address) ? &next->second : nullptr;
}

// The runtime puts a faulting instruction in the place of a return address, and the byte before it may be another
// line's.
bool is_after_call(const OwnMemory& memory, Address address, Position position) {
    if (position != Position::returned_to) return false;
    const auto before = memory.read<std::array<uint8_t, 8>>(address - 8);
    return !before || ends_in_call(*before);
}

}  // namespace

ManagedCode::ManagedCode(const Runtime& runtime, RuntimeEvents& events, Definitions& definitions,
                         const OwnMemory& memory, unsigned runtime_version)
    : runtime_(runtime),
      events_(events),
      memory_(memory),
      may_read_code_headers_(is_code_header_known(runtime_version)),
      methods_(runtime, definitions, memory),
      il_places_(runtime, memory, definitions, methods_, runtime_version) {}

Status ManagedCode::subscribe() {
    events_.keep_unloaded(true);
    return runtime_.set_event_mask2(
        EventMask::monitor_threads | EventMask::monitor_module_loads | EventMask::monitor_suspends,
        HighEventMask::monitor_dynamic_function_unloads);
}

ManagedCode::~ManagedCode() {
    [[maybe_unused]] const Status unsubscribed = runtime_.set_event_mask2(EventMask::none);
    events_.keep_unloaded(false);
}

// The runtime is asked about a return address itself, never the byte before it. The JIT keeps those inside their
// methods, and after a fault in a method's first instruction the byte before could crash the runtime.
std::optional<Located> ManagedCode::locate(Address address, Position position) {
    if (const auto* method = code_around(compiled_, address)) return locate_in(*method, address, position);
    if (const auto* image = code_around(images_, address)) return locate_in(*image, address, position);

    const auto version = function_at(address);
    if (!version) return std::nullopt;
    const Versions versions = versions_around(*version, address);
    auto parts = may_read_code_headers_ ? read_code_header(memory_, versions.nearest, version->function) : std::nullopt;
    if (const auto image = parts ? std::nullopt : image_of_method(memory_, versions.nearest)) {
        images_.emplace(image->extent.end, *image);
        if (image->extent.contains(address)) return locate_in(*image, address, position);
    }
    return locate_in(
        learn_compiled(*version, versions, std::move(parts).value_or(std::vector<RuntimeFunction>()), address), address,
        position);
}

std::optional<FunctionVersion> ManagedCode::function_at(Address address) {
    const auto lookup = events_.begin_lookup();
    const auto version = runtime_.get_function_from_ip3(address);
    return version ? std::optional(*version) : std::nullopt;
}

ManagedCode::Versions ManagedCode::versions_around(FunctionVersion function, Address address) const {
    Versions versions{runtime_.get_native_code_start_addresses(function.function, function.rejit).value_or({})};
    for (const Address start : versions.starts) {
        if (start <= address) versions.nearest = std::max(versions.nearest, start);
    }
    return versions;
}

const ManagedCode::CompiledMethod& ManagedCode::learn_compiled(FunctionVersion version, const Versions& versions,
                                                               std::vector<RuntimeFunction> parts, Address address) {
    const Address start = versions.nearest;
    CompiledMethod method{.version = version, .parts = std::move(parts)};
    if (!method.parts.empty()) {
        method.base = start - method.parts.front().begin;
        method.extent = {start, method.base + method.parts.back().end};
    } else if (const auto ranges = start != 0 ? runtime_.get_code_info4(start).value_or({}) : std::vector<CodeRange>();
               !ranges.empty()) {
        method.extent = {start, start + ranges.front().size};
    }
    if (!method.extent.contains(address)) {
        method = {{address, address + 1}, version};  // the name is still worth having
    } else {
        method.tier = tier_of(version, versions, method.extent.end - start);
    }
    return compiled_.insert_or_assign(method.extent.end, std::move(method)).first->second;
}

Tier ManagedCode::tier_of(FunctionVersion of_il, const Versions& versions, size_t size) {
    const FunctionId function = of_il.function;
    const Methods::Method& method = methods_.define(function);
    if (method.is_dynamic) return Tier::optimised;

    // The runtime lists the newest first, but puts the very first code of the original IL before them.
    const Address first = of_il.rejit == ReJitId{} ? versions.starts.front() : versions.starts.back();
    auto version = versions.starts.size() == 1 ? CodeVersion::only : CodeVersion::first_of_several;
    if (versions.nearest != first) {
        const bool follows_jit_code = !may_read_code_headers_ || read_code_header(memory_, first, function);
        version = follows_jit_code ? CodeVersion::follows_jit_code : CodeVersion::follows_precompiled_code;
    }
    FirstInstructions code{};
    memory_.read(versions.nearest, std::span(code).first(std::min(code.size(), size)));
    return infer_tier(version, code, method.has_parameters);
}

Located ManagedCode::locate_in(const CompiledMethod& method, Address address, Position position) {
    Located located{.frame = frame_of(method.version.function, method.tier, address - method.extent.begin, position)};
    if (const RuntimeFunction* part = function_covering(method.parts, address - method.base)) {
        located.rule = managed_rule_at(memory_, method.base, *part, method.extent, address);
        located.is_handler = part != method.parts.data();
    } else if (const auto registered = method.parts.empty() ? registered_function_at(address) : std::nullopt) {
        located.rule = managed_rule_at(memory_, registered->base, registered->part, method.extent, address);
        located.is_handler = registered->base + registered->part.begin > method.extent.begin;
    }
    if (may_read_code_headers_ ? !method.parts.empty() : method.tier != Tier::none)
        add_il_places(method, address, position, located);
    return located;
}

void ManagedCode::add_il_places(const CompiledMethod& method, Address address, Position position, Located& located) {
    const bool is_call = is_after_call(memory_, address, position);
    const auto offset = static_cast<uint32_t>(address - method.extent.begin - (is_call ? 1 : 0));
    const std::vector<IlPlace> places =
        il_places_.in_compiled(method.version, method.extent.begin, offset, is_call, method.tier == Tier::optimised);
    located.frame.il_place = places.front().il_place;
    for (const auto& [function, il_place] : std::span(places).subspan(1)) {
        recording::FrameRecord& frame = located.inlined.emplace_back(located.frame);
        frame.method = methods_.define(function).id;
        frame.is_inlined = true;
        frame.il_place = il_place;
    }
}

std::optional<Located> ManagedCode::locate_in(const PrecompiledImage& image, Address address, Position position) {
    const Address base = image.extent.begin;
    const auto part = image.part_covering(memory_, address);
    const auto version = part ? function_at(address) : std::nullopt;
    if (!version) return std::nullopt;

    // The table does not tell a handler from a body, but the runtime knows where the body starts.
    const Address start = versions_around(*version, address).nearest;
    const AddressRange method{image.extent.contains(start) ? start : base + part->begin, base + part->end};
    Located located{managed_rule_at(memory_, base, *part, method, address),
                    frame_of(version->function, Tier::precompiled, address - method.begin, position),
                    method.begin != base + part->begin};
    const auto offset = static_cast<uint32_t>(address - start - (is_after_call(memory_, address, position) ? 1 : 0));
    if (method.begin == start) located.frame.il_place = il_places_.in_precompiled(image, start, offset);
    return located;
}

recording::FrameRecord ManagedCode::frame_of(FunctionId function, Tier tier, Address offset, Position position) {
    const bool is_caller = position == Position::returned_to && offset != 0;
    return {.what = recording::FrameKind::managed,
            .method = methods_.define(function).id,
            .tier = tier,
            .offset = static_cast<uint32_t>(is_caller ? offset - 1 : offset)};
}

void ManagedCode::forget_definitions() {
    methods_.forget_everything();
    compiled_.clear();
    il_places_.forget();
}

void ManagedCode::take_unloaded(std::vector<AddressRange>& ranges) {
    const RuntimeEvents::Unloaded unloaded = events_.take_unloaded();
    if (methods_.size() + compiled_.size() > most_known_methods) {
        methods_.forget_all_methods();
        compiled_.clear();
        il_places_.forget();
        ranges.push_back({0, ~Address{0}});
    }
    if (!unloaded.modules.empty()) ranges.emplace_back();  // no method may be known, but stubs went too
    if (!methods_.forget(unloaded)) return;
    std::erase_if(compiled_, [&](const auto& entry) {
        const bool is_gone = !methods_.is_defined(entry.second.version.function);
        if (!is_gone) return false;
        ranges.push_back(entry.second.extent);
        il_places_.forget(entry.second.extent.begin);
        return true;
    });
}

}  // namespace clrscope::agent
