// Adds samples up by the place in the program's own code that they are charged to, and by type.
#include "analysis/sites.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "analysis/own_code.h"

namespace clrscope::analysis {
namespace {

constexpr profile::Index no_callee = UINT32_MAX;

}  // namespace

SiteFinder::SiteFinder(const profile::Profile& profile)
    : profile_(profile),
      by_users_(methods_by_users(profile)),
      to_helpers_(stacks_without_helpers(profile)),
      to_site_(stacks_to_sites(profile)),
      callee_(to_site_.size(), no_callee) {
    for (size_t i = 1; i < callee_.size(); ++i) {
        const auto [parent, frame] = profile.stacks[i];
        const profile::FrameKind kind = profile.function_of(frame).kind;
        if (to_site_[i] == i || (kind == profile::FrameKind::type && to_helpers_[i] == to_site_[i])) continue;
        const bool is_first = callee_[parent] == no_callee && kind == profile::FrameKind::managed &&
                              !profile.function_of(frame).name.starts_with("(wrapper ");
        callee_[i] = is_first ? profile.frames[frame].function : callee_[parent];
    }
}

const profile::Function& SiteFinder::function_of(profile::Index stack) const {
    static const profile::Function unknown = profile::Function::bracketed(profile::FrameKind::unknown);
    return stack == profile::empty_stack ? unknown : profile_.function_of(profile_.stacks[to_site_[stack]].frame);
}

std::vector<Site> SiteFinder::sites(const std::function<uint64_t(size_t)>& value_of) const {
    std::unordered_map<profile::Index, uint64_t> of_stacks;
    for (size_t i = 0; i < profile_.samples().size(); ++i) {
        const profile::Index stack = profile_.samples()[i].stack;
        if (const uint64_t value = stack == profile::empty_stack ? 0 : value_of(i); value != 0)
            of_stacks[stack] += value;
    }
    using Text = std::string_view;
    std::map<std::tuple<Text, Text, uint32_t, Text, Text>, std::pair<profile::Index, uint64_t>> sums;
    for (const auto& [stack, value] : of_stacks) {
        const profile::Frame& frame = profile_.frames[profile_.stacks[to_site_[stack]].frame];
        const profile::Function& function = profile_.functions[frame.function];
        const profile::Function& leaf = profile_.function_of(profile_.stacks[stack].frame);
        const Text callee = callee_[stack] == no_callee ? Text() : profile_.functions[callee_[stack]].method_name();
        const Text type = leaf.kind == profile::FrameKind::type ? Text(leaf.glob_name) : Text();
        auto& sum = sums[{function.method_name(), profile_.files[frame.file], frame.line, callee, type}];
        sum = {frame.function, sum.second + value};
    }
    std::vector<Site> sites;
    sites.reserve(sums.size());
    for (const auto& [key, sum] : sums) {
        const auto& [method, file, line, callee, type] = key;
        const profile::Function& function = profile_.functions[sum.first];
        sites.push_back({std::string(method), function.glob_name, function.kind, std::string(file), line,
                         std::string(callee), std::string(type), sum.second, by_users_[sum.first]});
    }
    std::ranges::stable_sort(sites, std::greater(), &Site::value);
    return sites;
}

std::vector<Site> sites_of(const profile::Profile& profile, profile::Metric metric) {
    return SiteFinder(profile).sites([&](size_t sample) { return profile.value(metric, sample); });
}

std::vector<TypeShare> types_of(const std::vector<Site>& sites) {
    std::map<std::string_view, uint64_t> sums;
    for (const Site& site : sites) {
        if (!site.type.empty()) sums[site.type] += site.value;
    }
    std::vector<TypeShare> types;
    types.reserve(sums.size());
    for (const auto& [name, value] : sums) types.push_back({std::string(name), value});
    std::ranges::stable_sort(types, std::greater(), &TypeShare::value);
    return types;
}

std::vector<Site> methods_of(const std::vector<Site>& sites) {
    std::vector<Site> methods;
    std::unordered_map<std::string_view, size_t> places;
    for (const Site& site : sites) {
        const auto [place, is_new] = places.try_emplace(site.method, methods.size());
        if (is_new) {
            methods.push_back(site);
        } else {
            methods[place->second].value += site.value;
        }
    }
    std::ranges::stable_sort(methods, std::greater(), &Site::value);
    return methods;
}

}  // namespace clrscope::analysis
