// Adds samples up by the place in the program's own code that they are charged to, and by type.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace clrscope::analysis {

// One line of a method, with one thing that it does there.
struct Site {
    std::string method;  // without " [inlined]"
    std::string glob;
    profile::FrameKind kind = profile::FrameKind::unknown;
    std::string file;
    uint32_t line = 0;   // 0 if unknown
    std::string callee;  // the method that it calls there, unless that is only a helper that allocates or throws
    std::string type;    // what is allocated or thrown
    uint64_t value = 0;
    bool is_users = false;  // as opposed to the framework's, on a stack that has nothing else
};

struct TypeShare {
    std::string name;  // without brackets
    uint64_t value = 0;
};

// Holds what it has worked out about the stacks of a profile, which must outlive it.
class SiteFinder {
public:
    explicit SiteFinder(const profile::Profile& profile);

    // The function of the stack's site.
    const profile::Function& function_of(profile::Index stack) const;
    profile::Index without_helpers(profile::Index stack) const { return to_helpers_[stack]; }
    bool is_written_by_user(profile::Index function) const { return by_users_[function]; }
    // Largest first. `value_of` takes a sample's index.
    std::vector<Site> sites(const std::function<uint64_t(size_t)>& value_of) const;

private:
    const profile::Profile& profile_;
    std::vector<bool> by_users_;
    std::vector<profile::Index> to_helpers_;
    std::vector<profile::Index> to_site_;
    std::vector<profile::Index> callee_;  // for each stack, the function that its site calls
};

std::vector<Site> sites_of(const profile::Profile& profile, profile::Metric metric);
// Largest first.
std::vector<TypeShare> types_of(const std::vector<Site>& sites);
// One for each method, with the sum of its values and the rest from its largest site. Largest first.
std::vector<Site> methods_of(const std::vector<Site>& sites);

}  // namespace clrscope::analysis
