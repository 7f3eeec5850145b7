// Between a Constant and the three arguments that the runtime passes one as.
#pragma once

#include <optional>
#include <string>

#include "clrscope/com/unknown.h"
#include "clrscope/metadata_props.h"

namespace clrscope::clr {

struct RawConstant {
    RawConstant() = default;
    // Points into `constant`.
    explicit RawConstant(const std::optional<Constant>& constant);
    RawConstant(const RawConstant&) = delete;
    RawConstant& operator=(const RawConstant&) = delete;

    // Empty for ElementType::void_type, which says that there is no constant.
    std::optional<Constant> read() const;

    // The runtime does not write an empty string, so an older value would show through.
    bool can_replace_another() const { return type != ElementType::string || characters > 0; }

    ElementType type = ElementType::void_type;
    const void* value = nullptr;
    com::U32 characters = 0;  // of a string

private:
    std::u16string text_;
};

}  // namespace clrscope::clr
