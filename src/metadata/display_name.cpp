// The names that users read and match, derived from a method's names in metadata.
#include "metadata/display_name.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <span>

#include "metadata/generated_name.h"

namespace clrscope::metadata {
namespace {

using Names = std::span<const std::string>;

// Compilers nest generated names three deep.
constexpr int deepest_generated_name = 8;

// What stands between two dots of a name.
struct Segment {
    std::string text;
    Names generic_parameters;
};

using Segments = std::vector<Segment>;

std::string comma_separated(Names names) {
    std::string text;
    for (const std::string& name : names) text.append(&name == names.data() ? "" : ", ").append(name);
    return text;
}

std::string dotted(const Segments& segments, bool with_generics) {
    std::string text;
    for (const Segment& segment : segments) {
        if (!text.empty()) text += '.';
        text += segment.text;
        if (with_generics && !segment.generic_parameters.empty()) {
            text.append("<").append(comma_separated(segment.generic_parameters)).append(">");
        }
    }
    return text;
}

// "System.IComparable<Shop.Line>" is "IComparable<Line>", or "IComparable".
std::string without_namespaces(std::string_view type, bool with_generics) {
    if (!with_generics) type = type.substr(0, type.find('<'));
    std::string text;
    size_t word = 0;
    for (const char letter : type) {
        if (letter == '.') {
            text.resize(word);
            continue;
        }
        text += letter;
        if (letter == ',') text += ' ';
        if (letter == ',' || letter == '<' || letter == '(') word = text.size();
    }
    return text;
}

// Roslyn's suffixes are b__METHOD_LAMBDA and b__LAMBDA, each number perhaps followed by #GENERATION. The last counts
// the lambdas and local functions of one method from 0. Mono's is m__LAMBDA in hexadecimal.
std::string lambda_name(std::string_view suffix) {
    const std::string_view ordinal = suffix.substr(suffix.rfind('_') + 1);
    const char* const last = std::to_address(ordinal.end());
    uint32_t number = 0;
    const auto [end, error] =
        std::from_chars(std::to_address(ordinal.begin()), last, number, suffix[0] == 'm' ? 16 : 10);
    if (error != std::errc{}) return "lambda#" + std::string(ordinal);
    return "lambda#" + std::to_string(uint64_t{number} + 1) + std::string(end, last);
}

class Spelling {
public:
    Spelling(const MethodName& method, bool with_generics) : method_(method), with_generics_(with_generics) {}

    std::string type() {
        // Visual Basic's and F#'s closures keep their names in a frame, as nothing else tells their lambdas apart.
        add_types([](std::string_view name) {
            return is_closure(name) || state_machine_origin(name) || name.starts_with("_Closure$") ||
                   name.find('@') != std::string_view::npos;
        });
        return dotted(segments_, with_generics_);
    }

    std::string method() {
        const Names hidden =
            add_types([](std::string_view name) { return is_closure(name) || state_machine_origin(name); });
        const auto origin = hidden.empty() ? std::nullopt : state_machine_origin(hidden.back());
        if (origin) {
            add_method(*origin);
            if (method_.name == "MoveNext" || !with_generics_) return dotted(segments_, with_generics_);
        } else if (!hidden.empty() && method_.name.starts_with("<>")) {
            // Mono's compiler names the method in the closure, not in the lambda.
            if (const auto closure = split_generated(hidden.back()); closure && !closure->origin.empty())
                add_method(closure->origin);
        } else if (!hidden.empty() && !split_generated(method_.name)) {
            // Or a closure's constructor would pass for that of the type around it.
            segments_.push_back({"closure"});
        }
        add_method(method_.name);
        if (!method_.method_parameters.empty()) segments_.back().generic_parameters = method_.method_parameters;
        return dotted(segments_, with_generics_);
    }

private:
    // Returns the innermost types, which were left out for being generated.
    Names add_types(bool (*is_generated)(std::string_view)) {
        const Names types = method_.types;
        size_t written = types.size();
        while (written > 1 && is_generated(types[written - 1])) --written;
        if (!method_.name_space.empty()) segments_.push_back({method_.name_space});
        Names unclaimed = method_.type_parameters;
        for (const std::string& type : types.first(written)) {
            // The arity in a name is only a convention, which F# closures do not keep.
            const bool is_innermost = &type == &types.back();
            const size_t arity = is_innermost ? unclaimed.size() : std::min(split_arity(type).arity, unclaimed.size());
            segments_.push_back({std::string(written_type_name(type)), unclaimed.first(arity)});
            unclaimed = unclaimed.subspan(arity);
        }
        hoisted_ = unclaimed;
        return types.subspan(written);
    }

    void add_method(std::string_view name, int depth = 0) {
        const auto parts = depth < deepest_generated_name ? split_generated(name) : std::nullopt;
        if (!parts) return add_written_method(name);
        const auto [origin, suffix] = *parts;
        const bool is_finally = suffix.starts_with("m__Finally");
        if (is_finally) {
            segments_.push_back({"finally#" + std::string(suffix.substr(sizeof "m__Finally" - 1))});
        } else if (suffix.starts_with("b__") || suffix.starts_with("m__")) {
            if (!origin.empty()) add_method(origin, depth + 1);
            segments_.push_back({lambda_name(suffix)});
        } else if (suffix.starts_with("g__")) {
            add_method(origin, depth + 1);
            segments_.push_back({std::string(suffix.substr(3, suffix.find('|') - 3))});
        } else if (!origin.empty() && (suffix.empty() || suffix == "$")) {
            // <Main>$ holds top-level statements, and <Main> waits for an async Main.
            add_method(origin, depth + 1);
        } else {
            segments_.push_back({std::string(name)});
        }
    }

    void add_written_method(std::string_view name) {
        const size_t dot = name.rfind('.');
        const bool is_explicit_implementation = dot != std::string_view::npos && dot != 0 && dot + 1 != name.size();
        if (is_explicit_implementation) {
            segments_.push_back({without_namespaces(name.substr(0, dot), with_generics_)});
            name.remove_prefix(dot + 1);
        }
        segments_.push_back({std::string(name), hoisted_});
        hoisted_ = {};
    }

    const MethodName& method_;
    bool with_generics_;
    Segments segments_;
    Names hoisted_;  // the generic parameters that a closure or state machine copied from its method
};

const MethodName& as_written(const MethodDescription& method) {
    return method.source ? *method.source : method.compiled;
}

}  // namespace

std::string display_name(const MethodDescription& method) {
    const MethodName& written = as_written(method);
    if (written.types.empty()) return written.name;
    // A local function gets the variables that it captures as further parameters.
    Names parameters = written.parameters;
    const bool is_local = written.name.find(">g__") != std::string::npos;
    while (is_local && !parameters.empty() && parameters.back().find("<>c__DisplayClass") != std::string::npos) {
        parameters = parameters.first(parameters.size() - 1);
    }
    return Spelling(written, true).method() + "(" + comma_separated(parameters) + ")";
}

std::string glob_name(const MethodDescription& method) {
    const MethodName& written = as_written(method);
    return written.types.empty() ? written.name : Spelling(written, false).method();
}

std::string type_display_name(const MethodDescription& method) {
    const MethodName& written = as_written(method);
    return written.types.empty() ? std::string() : Spelling(written, true).type();
}

}  // namespace clrscope::metadata
