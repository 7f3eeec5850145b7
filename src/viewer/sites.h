// Keeps the source lines of stacks that were merged by name.
#pragma once

#include <vector>

#include "viewer/content.h"

namespace clrscope::viewer {

// `stacks` has the content's stack for each of the profile's. Returns the same, but with a site's number where a frame
// has a line: see Cell::stack. Past `limit` sites the content gets a note, and no lines.
std::vector<Index> add_sites(const profile::Profile& profile, std::vector<Index> stacks, size_t limit,
                             Content& content);

}  // namespace clrscope::viewer
