// JSON as the commands print it.
#include "cli/json.h"

#include <nlohmann/json.hpp>

namespace clrscope::cli {

// Escaping all but ASCII keeps C1 controls away from a terminal.
std::string json_text(const Json& json) { return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n"; }
std::string json_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n"; }

}  // namespace clrscope::cli
