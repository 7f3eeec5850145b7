// How unoptimised code stores its first argument on x64 Windows.
#include "agent/coreclr/x64/argument_stores.h"

#include <array>

namespace clrscope::agent {

std::span<const std::string_view> first_argument_stores() {
    static constexpr std::array<std::string_view, 6> stores{
        "\x89\x4d",     "\x89\x8d",      // mov [rbp+N], rcx
        "\xfb\x11\x45", "\xfb\x11\x85",  // vmovsd [rbp+N], xmm0
        "\xfa\x11\x45", "\xfa\x11\x85",  // vmovss [rbp+N], xmm0
    };
    return stores;
}

}  // namespace clrscope::agent
