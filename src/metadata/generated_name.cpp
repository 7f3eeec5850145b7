// Takes apart the names that compilers give to generic types, closures, lambdas and state machines.
#include "metadata/generated_name.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace clrscope::metadata {

GenericName split_arity(std::string_view type_name) {
    const size_t tick = type_name.rfind('`');
    if (tick == std::string_view::npos) return {type_name};
    const char* const last = std::to_address(type_name.end());
    uint16_t arity = 0;
    const auto [end, error] = std::from_chars(&type_name[tick] + 1, last, arity);
    if (error != std::errc{} || end != last) return {type_name};
    return {type_name.substr(0, tick), arity};
}

std::optional<GeneratedName> split_generated(std::string_view name) {
    // No suffix holds a '>', though an origin may.
    const size_t close = name.rfind('>');
    if (!name.starts_with('<') || close == std::string_view::npos) return std::nullopt;
    return GeneratedName{name.substr(1, close - 1), name.substr(close + 1)};
}

std::optional<std::string> state_machine_origin(std::string_view type_name) {
    const std::string_view stem = split_arity(type_name).stem;
    // VB$StateMachine_3_Save, or with no number for a lambda.
    constexpr std::string_view visual_basic = "VB$StateMachine_";
    if (stem.starts_with(visual_basic)) {
        const size_t end_of_number = stem.find('_', visual_basic.size());
        if (end_of_number == std::string_view::npos) return std::nullopt;
        return std::string(stem.substr(end_of_number + 1));
    }
    const auto parts = split_generated(stem);
    if (!parts || parts->origin.empty()) return std::nullopt;
    const std::string_view suffix = parts->suffix;
    const bool by_roslyn = suffix == "d" || suffix.starts_with("d__");
    const bool by_mono = suffix.starts_with("c__Iterator") || suffix.starts_with("c__async");
    if (!by_roslyn && !by_mono) return std::nullopt;
    // A type's name cannot hold the dots of an explicit interface implementation.
    std::string origin(parts->origin);
    std::ranges::replace(origin, '-', '.');
    return origin;
}

bool is_closure(std::string_view type_name) {
    const auto parts = split_generated(split_arity(type_name).stem);
    if (!parts) return false;
    if (parts->suffix.starts_with("c__AnonStorey")) return true;
    return parts->origin.empty() && (parts->suffix == "c" || parts->suffix.starts_with("c__"));
}

std::string_view written_type_name(std::string_view type_name) {
    // <File>F<hash of its path>__Name
    const std::string_view stem = split_arity(type_name).stem;
    const auto parts = split_generated(stem);
    if (!parts || !parts->suffix.starts_with('F')) return stem;
    const size_t end_of_hash = parts->suffix.find("__");
    return end_of_hash == std::string_view::npos ? stem : parts->suffix.substr(end_of_hash + 2);
}

}  // namespace clrscope::metadata
