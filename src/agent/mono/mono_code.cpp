// Locates addresses in Mono's JIT-compiled and precompiled code.
#include "agent/mono/mono_code.h"

#include "agent/unwind/instructions.h"
#include "agent/unwind/prolog.h"
#include "metadata/describe.h"
#include "metadata/display_name.h"

namespace clrscope::agent {
namespace {

// Past this, methods are defined again, which bounds the agent's memory.
constexpr size_t most_defined_methods = 30'000;

}  // namespace

MonoCode::MonoCode(const LoadedImages& images, GeneratedCode& generated, std::shared_future<void> runtime_ready,
                   Definitions& definitions, const OwnMemory& memory)
    : images_(images),
      generated_(generated),
      runtime_ready_(std::move(runtime_ready)),
      definitions_(definitions),
      memory_(memory) {
    generated_.keep_removed(true);
}

std::optional<Located> MonoCode::locate(Address address, Position position) {
    // A method can end in a call that throws.
    const Address instruction = position == Position::returned_to ? address - 1 : address;
    auto piece = generated_.find(instruction);
    const recording::Tier tier = piece ? recording::Tier::optimised : recording::Tier::precompiled;
    if (!piece) piece = precompiled_at(instruction);
    if (!piece) return std::nullopt;

    Located located{rule_at(piece->extent, address, position), {recording::FrameKind::stub}};
    if (piece->method) {
        located.frame = {.what = recording::FrameKind::managed,
                         .method = define(*piece->method),
                         .tier = tier,
                         .offset = static_cast<uint32_t>(instruction - piece->extent.begin)};
        if (piece->boundaries) located.frame.il_place = il_place_at(*piece->boundaries, located.frame.offset);
    }
    return located;
}

// No event tells of a precompiled method that others call directly.
std::optional<GeneratedCode::Piece> MonoCode::precompiled_at(Address address) {
    if (!known_to_mono_) {
        // A host may load the module long before it starts Mono, or never.
        if (runtime_ready_.wait_for(std::chrono::milliseconds(generated_.is_empty() ? 0 : 200)) !=
            std::future_status::ready)
            return std::nullopt;
        known_to_mono_.emplace();
    }
    const mono::CompiledCode code = mono::Domain::root().code_at(address);
    if (!code) return std::nullopt;
    return GeneratedCode::Piece{{code.start(), code.start() + code.size()}, identity_of(code.method(), images_)};
}

Rule MonoCode::rule_at(AddressRange extent, Address address, Position position) const {
    std::array<uint8_t, longest_prolog> buffer{};
    const auto code_from = [&](Address start, size_t most) {
        const auto code = std::span(buffer).first(std::min(most, extent.end - start));
        return memory_.read(start, code) ? Bytes(code) : Bytes();
    };
    if (position == Position::interrupted) {
        if (const auto leaving = epilog_rule(code_from(address, longest_epilog), address, extent)) return *leaving;
    }
    return prolog_rule(code_from(extent.begin, longest_prolog), address - extent.begin);
}

Id MonoCode::define(const MethodIdentity& method) {
    if (methods_.size() > most_defined_methods) methods_.clear();
    if (!method.home) {
        Id& id = methods_[{metadata::display_name({*method.name}), 0}];
        return id != 0 ? id : id = definitions_.define(recording::MethodRecord{.description = {*method.name}});
    }
    const recording::ModuleRecord& assembly = *method.home->image.record;
    Id& id = methods_[{assembly.identity, method.token}];
    if (id != 0) return id;
    Id& module = modules_[assembly.identity];
    if (module == 0) module = definitions_.define(assembly);

    recording::MethodRecord record{module, method.token, {{.name = "[unknown]"}}};
    if (const auto lock = images_.hold(); method.home->is_loaded) {
        record.description =
            metadata::describe_method(method.home->image.names, method.token).value_or(record.description);
    }
    return id = definitions_.define(record);
}

void MonoCode::forget_definitions() {
    modules_.clear();
    methods_.clear();
}

void MonoCode::take_unloaded(std::vector<AddressRange>& ranges) {
    const std::vector<AddressRange> removed = generated_.take_removed();
    ranges.insert(ranges.end(), removed.begin(), removed.end());
}

}  // namespace clrscope::agent
