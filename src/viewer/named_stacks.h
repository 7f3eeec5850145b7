// The stacks of one or more profiles, merged by name.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "profile/stack_index.h"
#include "viewer/content.h"

namespace clrscope::viewer {

class NamedStacks {
public:
    NamedStacks() = default;
    NamedStacks(const NamedStacks&) = delete;
    NamedStacks& operator=(const NamedStacks&) = delete;

    // Returns the merged stack for each of the profile's that has samples. `metric` decides which stacks are rare.
    std::vector<Index> add(const profile::Profile& profile, profile::Metric metric);
    Index method_named(const std::string& name, Category category);

    // Moves the methods and stacks to `content`. Past `limit` stacks, the rarest are cut short, with a note.
    // Returns where each merged stack went.
    std::vector<Index> finish(size_t limit, Content& content);

private:
    std::vector<bool> heaviest(size_t count) const;

    std::vector<Method> methods_;
    std::unordered_map<std::string, Index> method_by_name_;
    std::vector<profile::Stack> stacks_{profile::Stack{}};
    profile::StackIndex index_{stacks_};
    std::vector<uint64_t> selves_{0};
};

}  // namespace clrscope::viewer
