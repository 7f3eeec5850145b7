// What the search for each symptom knows of one process, and the parts that all findings share.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "analysis/sites.h"

namespace clrscope::analysis {

constexpr uint64_t millisecond_ns = 1'000'000;
constexpr uint64_t megabyte = 1 << 20;

class Evidence {
public:
    // Takes a sample's index.
    using Chooser = std::function<bool(size_t)>;

    const profile::Profile& profile;
    const profile::Process& process;
    const Period period;  // on the process's clock

    // `finder` is made when it is first needed, and serves all of a profile's processes.
    Evidence(const profile::Profile& whole, std::optional<SiteFinder>& finder, profile::Index index, Period asked);

    const SiteFinder& finder() const { return finder_ ? *finder_ : finder_.emplace(profile); }
    bool has_method(std::span<const std::string_view> globs) const;
    bool has(profile::Metric metric) const;
    uint64_t length_ns() const { return period.length_ns(); }
    double per_second(uint64_t amount) const;
    // By the kernel's count, if there are no samples of it.
    uint64_t cpu_ns() const { return cpu_ns_; }

    // 0 for a sample of another process.
    uint64_t value(profile::Metric metric, size_t sample) const;
    std::vector<Site> sites(profile::Metric metric, const Chooser& is_chosen = {}) const;
    // Marks the stacks that hold a method of `globs`, and below it none of the program's own and none of `unless`.
    std::vector<bool> stacks_inside(std::span<const std::string_view> globs,
                                    std::span<const std::string_view> unless = {}) const;

    // Fills in the process, the site, and the command that shows the site's stacks.
    Finding at(const Site& site, profile::Metric metric, Finding finding) const;
    // The same, with the command that records `events` as well.
    Finding for_lack_of(std::string_view events, const Site& site, Finding finding) const;

private:
    std::optional<SiteFinder>& finder_;
    const profile::Index index_;
    const Period asked_;
    const std::vector<profile::Metric> metrics_;
    uint64_t cpu_ns_ = 0;
};

uint64_t sum_of(const std::vector<Site>& sites);
double share_of(uint64_t part, uint64_t whole);
// "Shop.Cart.Total() at Cart.cs:42"
std::string site_text(const Site& site);

// The searches, each in the file of its subject.
std::vector<Finding> find_sync_over_async(const Evidence& evidence);
std::vector<Finding> find_lock_convoys(const Evidence& evidence);
std::vector<Finding> find_allocation_storm(const Evidence& evidence);
std::vector<Finding> find_exception_storm(const Evidence& evidence);
std::vector<Finding> find_leaks(const Evidence& evidence);

}  // namespace clrscope::analysis
