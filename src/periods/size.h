// Numbers and sizes as users write them.
#pragma once

#include <optional>
#include <string_view>

namespace clrscope::periods {

// Accepts `80` and `0.5`.
std::optional<double> parse_number(std::string_view text);
// Accepts a number of bytes, `500K`, `1.5GB` and `20 MiB`, in either case. All count in powers of 1,024.
std::optional<double> parse_size(std::string_view text);

}  // namespace clrscope::periods
