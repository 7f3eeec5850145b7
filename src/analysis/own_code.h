// Tells the program's own methods from the framework's, and finds the one that a stack is charged to.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

bool is_framework(const profile::Function& function);

// Marks the managed functions that are neither the framework's nor generated.
std::vector<bool> methods_by_users(const profile::Profile& profile);
// Marks the managed functions that match any of `globs`.
std::vector<bool> methods_matching(const profile::Profile& profile, std::span<const std::string_view> globs);

// Each gives, for each stack, the part of it that ends in some frame. A stack without a managed frame is left whole,
// but for its type.

// The last managed frame that is not the runtime's way to allocate, throw or take a lock.
std::vector<profile::Index> stacks_without_helpers(const profile::Profile& profile);
// The site: the last frame of the program's own. Failing that, the last of a library, a dynamic method,
// or else as above.
std::vector<profile::Index> stacks_to_sites(const profile::Profile& profile);

// Whether what matters is who asked: these metrics' stacks all end in a type, or in the same few system calls.
bool is_charged_to_sites(profile::Metric metric);
bool has_type_leaves(profile::Metric metric);

}  // namespace clrscope::analysis
