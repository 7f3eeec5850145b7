// The stacks of one or more profiles, merged by name.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "profile/stack_index.h"
#include "viewer/content.h"
#include "viewer/shares.h"

namespace clrscope::viewer {

class NamedStacks {
public:
    enum class Inlined { apart, merged };

    explicit NamedStacks(Inlined inlined) : inlined_(inlined) {}
    NamedStacks(const NamedStacks&) = delete;
    NamedStacks& operator=(const NamedStacks&) = delete;

    // Returns the merged stack for each of the profile's that has a share. That also decides which stacks are rare.
    std::vector<Index> add(const profile::Profile& profile, const Shares& shares);
    Index method_named(const std::string& name, Category category, bool is_inlined = false);

    // Moves the methods and stacks to `content`. Past `limit` stacks, the rarest are cut short, with a note.
    // Returns where each merged stack went.
    std::vector<Index> finish(size_t limit, Content& content);

private:
    std::vector<bool> heaviest(size_t count) const;

    const Inlined inlined_;
    std::vector<Method> methods_;
    std::unordered_map<std::string, Index> method_by_name_;
    std::vector<profile::Stack> stacks_{profile::Stack{}};
    profile::StackIndex index_{stacks_};
    std::vector<double> selves_{0};
};

}  // namespace clrscope::viewer
