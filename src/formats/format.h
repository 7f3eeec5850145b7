// The export formats, and how a name or an output path chooses one.
#pragma once

#include <string_view>

#include "base/failure.h"

namespace clrscope::formats {

enum class Format { folded, hot, html, speedscope, chromium, pprof, callchain };

Expected<Format> format_named(std::string_view name);
Expected<Format> format_of_path(std::string_view path);

// Whether the path's ending asks for an export, be it one that `format_of_path` refuses.
bool has_export_ending(std::string_view path);
// "app.pb.gz" gives "app".
std::string_view without_export_ending(std::string_view path);

}  // namespace clrscope::formats
