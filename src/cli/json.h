// JSON as the commands print it.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace clrscope::cli {

using Json = nlohmann::ordered_json;

// Indented ASCII that ends in a line break. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json);
std::string json_line(const Json& json);

}  // namespace clrscope::cli
