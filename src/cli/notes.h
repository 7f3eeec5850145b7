// What a reader must know to trust the figures: losses, notices, early ends and filters that matched nothing.
#pragma once

#include <string>
#include <vector>

#include "cli/selection.h"
#include "cli/terminal.h"

namespace clrscope::cli {

// Each note is whole sentences.
using Notes = std::vector<std::string>;

// About the files and their selected processes.
Notes recording_notes(const profile::Profile& profile);
// About filters that matched nothing, and why a selection is empty.
Notes selection_notes(const Selection& selection);
// Both, and which processes were left out, for output that has no table of those.
Notes export_notes(const Selection& selection);
// For a view of the methods that match `glob`, when it has none.
std::string unmatched_target_note(const Selection& selection, std::string_view option, const std::string& glob);

std::string notes_text(const Notes& notes, const Terminal& terminal);

// "app (4312)"
std::string process_label(const profile::Process& process);
// "12 samples (12.0 ms of CPU time)"
std::string loss_amount_text(const recording::LossRecord& loss);

}  // namespace clrscope::cli
