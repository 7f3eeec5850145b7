// How a call-chain profile spells types and methods.
#include "callchain/names.h"

#include <algorithm>
#include <optional>

namespace clrscope::callchain {
namespace {

constexpr std::string_view punctuation = "\\,+&*[]";
constexpr int deepest_argument = 64;

bool starts_with_any(std::string_view text, std::string_view marks) {
    return !text.empty() && marks.find(text[0]) != std::string_view::npos;
}

class TypeNameParser {
public:
    explicit TypeNameParser(std::string_view text) : rest_(text) {}

    Expected<TypeName> whole() {
        TypeName type = qualified(0);
        if (!rest_.empty()) refuse(std::string("has a stray '") + rest_[0] + "'");
        if (fault_) return fail("the type's name " + *fault_);
        return type;
    }

private:
    // Empties the text too, which ends every loop.
    void refuse(const std::string& why) {
        if (!fault_) fault_ = why;
        rest_ = {};
    }

    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

    bool accept(char mark) {
        if (!rest_.starts_with(mark)) return false;
        rest_.remove_prefix(1);
        skip_spaces();
        return true;
    }

    void close_bracket() {
        if (!accept(']')) refuse("has a '[' that is not closed");
    }

    std::string level() {
        std::string name;
        for (; !rest_.empty(); rest_.remove_prefix(1)) {
            if (rest_[0] == '\\' && rest_.size() > 1) {
                rest_.remove_prefix(1);
            } else if (starts_with_any(rest_, punctuation)) {
                break;
            }
            name += rest_[0];
        }
        if (name.empty()) refuse("has an empty part");
        return name;
    }

    bool arguments_follow() const { return rest_.starts_with('[') && !starts_with_any(rest_.substr(1), "],*"); }

    std::string suffix() {
        std::string marks;
        while (starts_with_any(rest_, "[*&")) {
            const bool is_array = rest_[0] == '[';
            const size_t size = is_array ? std::min(rest_.find_first_not_of(",*", 1), rest_.size()) : 1;
            marks += rest_.substr(0, size);
            rest_.remove_prefix(size);
            if (!is_array) continue;
            close_bracket();
            marks += ']';
        }
        return marks;
    }

    TypeName unqualified(int depth) {
        TypeName type;
        if (depth > deepest_argument) refuse("is nested past the limit of 64 levels");
        skip_spaces();
        do type.levels.push_back(level());
        while (accept('+'));
        if (arguments_follow() && accept('[')) {
            do {
                const bool is_bracketed = accept('[');
                type.arguments.push_back(is_bracketed ? qualified(depth + 1) : unqualified(depth + 1));
                if (is_bracketed) close_bracket();
            } while (accept(','));
            close_bracket();
        }
        type.suffix = suffix();
        return type;
    }

    TypeName qualified(int depth) {
        TypeName type = unqualified(depth);
        if (!accept(',')) return type;
        const std::string_view identity = rest_.substr(0, rest_.find(']'));
        rest_.remove_prefix(identity.size());
        const std::string_view name = identity.substr(0, identity.find(','));  // a version and a key may follow
        type.assembly = name.substr(0, name.find_last_not_of(' ') + 1);
        if (type.assembly.empty()) refuse("has no assembly after its comma");
        return type;
    }

    std::string_view rest_;
    std::optional<std::string> fault_;
};

std::optional<std::string_view> assembly_in_file_name(std::string_view file) {
    for (const std::string_view ending : {".ni.dll", ".ni.exe", ".dll", ".exe"}) {
        if (file.ends_with(ending)) return file.substr(0, file.size() - ending.size());
    }
    return std::nullopt;
}

size_t dot_before_method(std::string_view type_and_method) {
    for (const std::string_view constructor : {"..ctor", "..cctor"}) {
        if (type_and_method.ends_with(constructor)) return type_and_method.size() - constructor.size();
    }
    return type_and_method.rfind('.');
}

}  // namespace

std::string TypeName::definition() const {
    std::string spelled;
    for (const std::string& level : levels) {
        if (&level != levels.data()) spelled += '+';
        for (const char letter : level) {
            if (punctuation.find(letter) != std::string_view::npos) spelled += '\\';
            spelled += letter;
        }
    }
    return spelled;
}

std::string TypeName::text() const {
    std::string spelled = definition();
    for (const TypeName& argument : arguments) {
        spelled += &argument == arguments.data() ? '[' : ',';
        spelled += argument.assembly.empty() ? argument.text() : '[' + argument.text() + ']';
    }
    if (!arguments.empty()) spelled += ']';
    return spelled + suffix + (assembly.empty() ? "" : ", " + assembly);
}

std::string MethodName::text() const {
    return assembly.empty() ? type.text() + '!' + method : assembly + ".dll!" + type.text() + '.' + method;
}

Expected<TypeName> parse_type_name(std::string_view text) { return TypeNameParser(text).whole(); }

Expected<MethodName> parse_method_name(std::string_view text) {
    if (std::ranges::count(text, '!') != 1) {
        return fail(
            "the name needs exactly one '!', as in Namespace.Type!Method or Assembly.dll!Namespace.Type.Method");
    }
    std::string_view type = text.substr(0, text.find('!'));
    std::string_view method = text.substr(type.size() + 1);
    const auto assembly = assembly_in_file_name(type);
    if (assembly) {
        if (assembly->empty()) return fail("the assembly's name is empty");
        const size_t dot = dot_before_method(method);
        if (dot == std::string_view::npos) return fail("an assembly must be followed by Namespace.Type.Method");
        type = method.substr(0, dot);
        method.remove_prefix(dot + 1);
    }
    if (method.empty()) return fail("the method's name is empty");
    auto parsed = parse_type_name(type);
    if (!parsed) return fail(parsed.error());
    return MethodName{std::string(assembly.value_or("")), std::move(*parsed), std::string(method)};
}

}  // namespace clrscope::callchain
