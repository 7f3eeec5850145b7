// Names in JSON that is written line by line.
#include "formats/json_string.h"

#include <nlohmann/json.hpp>

namespace clrscope::formats {

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace clrscope::formats
