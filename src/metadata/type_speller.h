// Spells the types in a signature as C# does.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clrscope/signature.h"
#include "metadata/name_source.h"
#include "metadata/nesting.h"

namespace clrscope::metadata {

// Where a signature stands. Inside `Cart<T>`, its nested type `Cart<T>.Line` is just `Line`.
struct SpellingScope {
    std::span<const Nesting::Level> types;
    std::span<const std::string> type_parameters;
    std::span<const std::string> method_parameters;
    bool with_namespaces = false;
};

// `int` for System.Int32.
std::optional<std::string_view> keyword_for(std::string_view full_name);

// `int[]`, `int[,]`, or `int[*]` for one dimension with a lower bound.
std::string array_name(std::string item, uint32_t rank, bool is_vector);

// Type specs can refer to each other, so a short blob can stand for endless text. One speller gives 128 KB in all.
class TypeSpeller {
public:
    explicit TypeSpeller(const NameSource& source, SpellingScope scope = {}) : source_(source), scope_(scope) {}

    // `Dictionary<string, int?>[]`, `(int, T)`, `ref byte*`. A generic parameter that has no name is `!0` or `!!0`.
    Expected<std::string> spell(const TypeSignature& type);
    // `int (string, ref T)`
    Expected<std::string> spell(const MethodSignature& method);
    // With the scope's type parameters as its arguments.
    Expected<std::string> spell_definition(uint32_t type_def);

private:
    using Types = std::span<const TypeSignature>;

    Expected<std::string> take_text();
    void put(std::string_view text);
    void put(const TypeSignature& type);
    void put_element(const TypeSignature& type);
    void put_list(Types types);
    void put_between(std::string_view open, Types types, std::string_view close);
    void put_array(const TypeSignature& type);
    void put_function_pointer(const MethodSignature& function);
    void put_generic_parameter(uint32_t position, std::span<const std::string> names, std::string_view mark);
    void put_type_spec(uint32_t token);
    void put_named(uint32_t token, Types arguments);
    bool put_shorthand(std::string_view system_type, Types arguments);
    bool is_implied(const Nesting::Level& level, Types arguments, size_t first_position) const;

    const NameSource& source_;
    SpellingScope scope_;
    std::string text_;
    std::optional<Failure> failure_;
    size_t room_ = size_t{128} << 10;
    int depth_ = 0;
};

}  // namespace clrscope::metadata
