// The one list of each structure's fields, which both the encoder and the decoder walk.
#pragma once

#include <cstdint>
#include <tuple>

#include "metadata/method_name.h"

namespace clrscope::recording {

// Text is stored once, in a record of this kind, and fields refer to it by number.
constexpr uint32_t string_kind = 1;

template <class Structure>
auto fields_of(Structure& structure) -> decltype(structure.fields()) {
    return structure.fields();
}

inline auto fields_of(metadata::MethodName& it) {
    return std::tie(it.name_space, it.types, it.type_parameters, it.name, it.method_parameters, it.parameters);
}

inline auto fields_of(metadata::MethodDescription& it) { return std::tie(it.compiled, it.source); }

template <class T>
concept HasFields = requires(T& structure) { fields_of(structure); };

}  // namespace clrscope::recording
