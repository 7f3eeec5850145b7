// Which methods a trace or a watch wants, and the count of those that it took and left.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "agent/tracing/near_names.h"
#include "channel/settings.h"
#include "clrscope/il/body.h"
#include "recording/records.h"

namespace clrscope::agent {

// Why a method is not traced.
using recording::Skip;

// Safe on any thread.
class Selection {
public:
    enum class Wish : uint8_t { none, excluded, if_large, any_size };

    explicit Selection(const channel::TraceSettings& settings);
    explicit Selection(const channel::WatchSettings& watch);

    // None in a trace.
    const std::optional<channel::WatchSettings>& watch() const { return watch_; }
    // Without --include, only the application's own methods are wanted.
    bool looks_into(bool is_own) const { return is_own || !settings_.includes.empty(); }
    Wish wish_for(std::string_view glob_name, bool is_own);
    static std::optional<Skip> judge(const il::Body& body, Wish wish);

    // `name` is asked for only if it will be shown.
    void count(std::optional<Skip> skip, const std::function<std::string()>& name);
    // For a method that was counted as traced, and then could not be rewritten.
    void count_again_as(Skip skip, const std::string& name);
    void count_async() { ++async_methods_; }
    uint64_t async_methods() const { return async_methods_; }
    void add_notice(std::string text);

    uint64_t chosen_count() const;
    void fill_in(recording::TracingRecord& record) const;
    std::vector<std::string> take_notices();
    // For a watch that has matched nothing.
    std::vector<std::string> near_names() const;

private:
    const channel::TraceSettings settings_;
    const std::optional<channel::WatchSettings> watch_;
    std::vector<std::atomic<bool>> has_included_;
    std::vector<std::atomic<bool>> has_excluded_;
    std::atomic<uint64_t> async_methods_ = 0;
    mutable std::mutex mutex_;
    uint64_t traced_ = 0;
    std::map<Skip, recording::SkippedMethods> skipped_;
    std::vector<std::string> notices_;
    std::optional<NearNames> near_names_;
};

}  // namespace clrscope::agent
