// Writes a selection in an export format.
#pragma once

#include <string>

#include "base/failure.h"
#include "formats/format.h"

namespace clrscope::cli {

struct Comparison;
struct Selection;

Expected<> check_input_survives(const std::string& input, const std::string& output);

// `output` is `-` for standard output. An input file is never overwritten.
Expected<> write_export(const Selection& selection, formats::Format format, const std::string& output);

// Whether the ending of `output` asks for an export. Fails for one that this version cannot write, and for `.json`.
Expected<bool> is_export_path(const std::string& output);
// Writes the export that the ending of `output` asks for, with the default metric and filters. Prints nothing.
Expected<> export_recording(const std::string& recording, const std::string& output);

// As a page.
Expected<> export_difference(const Comparison& comparison, const std::string& output);

}  // namespace clrscope::cli
