// Which methods a trace or a watch wants, and the count of those that it took and left.
#include "agent/tracing/selection.h"

#include <algorithm>

#include "base/glob.h"

namespace clrscope::agent {
namespace {

// In a smaller method the probes would cost more than the work, and it is usually inlined.
constexpr size_t fewest_instructions = 50;
constexpr size_t most_named_skips = 100;

bool has_loop(const il::Body& body) {
    std::vector<bool> is_behind(body.label_count() + 1);
    for (const il::Line& line : body) {
        for (const il::Label label : line.labels) is_behind[static_cast<size_t>(label)] = true;
        for (const il::Label target : line.targets()) {
            if (is_behind[static_cast<size_t>(target)]) return true;
        }
    }
    return false;
}

bool gives_up_its_frame(const il::Line& line) { return line.op == il::Op::jmp || line.has_prefix(il::Op::tail); }

// Tries all of them, to learn which never match.
bool any_matches(const std::vector<std::string>& globs, std::vector<std::atomic<bool>>& has_matched,
                 std::string_view name) {
    bool is_matched = false;
    for (size_t each = 0; each < globs.size(); ++each) {
        if (glob_matches(globs[each], name)) has_matched[each] = is_matched = true;
    }
    return is_matched;
}

std::vector<recording::Pattern> patterns_of(const std::vector<std::string>& globs,
                                            const std::vector<std::atomic<bool>>& has_matched) {
    std::vector<recording::Pattern> patterns;
    patterns.reserve(globs.size());
    for (size_t each = 0; each < globs.size(); ++each) patterns.push_back({globs[each], has_matched[each]});
    return patterns;
}

}  // namespace

Selection::Selection(const channel::TraceSettings& settings)
    : settings_(settings), has_included_(settings.includes.size()), has_excluded_(settings.excludes.size()) {}

Selection::Selection(const channel::WatchSettings& watch)
    : settings_{.includes = {watch.glob}, .small = true}, watch_(watch), has_included_(1), near_names_(watch.glob) {}

Selection::Wish Selection::wish_for(std::string_view glob_name, bool is_own) {
    if (near_names_ && !has_included_[0]) {
        const std::lock_guard lock(mutex_);
        near_names_->offer(glob_name, is_own);
    }
    if (settings_.includes.empty() ? !is_own : !any_matches(settings_.includes, has_included_, glob_name))
        return Wish::none;
    if (any_matches(settings_.excludes, has_excluded_, glob_name)) return Wish::excluded;
    const bool is_named_exactly = std::ranges::find(settings_.includes, glob_name) != settings_.includes.end();
    return settings_.small || is_named_exactly ? Wish::any_size : Wish::if_large;
}

std::optional<Skip> Selection::judge(const il::Body& body, Wish wish) {
    if (wish == Wish::if_large && body.size() < fewest_instructions && !has_loop(body)) return Skip::small;
    if (std::ranges::any_of(body, gives_up_its_frame)) return Skip::tail_call;
    return std::nullopt;
}

void Selection::count(std::optional<Skip> skip, const std::function<std::string()>& name) {
    const std::lock_guard lock(mutex_);
    if (!skip) {
        ++traced_;
        return;
    }
    recording::SkippedMethods& skipped = skipped_[*skip];
    skipped.reason = *skip;
    ++skipped.count;
    if (!recording::is_by_choice(*skip) && skipped.names.size() < most_named_skips) skipped.names.push_back(name());
}

void Selection::count_again_as(Skip skip, const std::string& name) {
    count(skip, [&] { return name; });
    const std::lock_guard lock(mutex_);
    traced_ -= std::min<uint64_t>(traced_, 1);
}

void Selection::add_notice(std::string text) {
    const std::lock_guard lock(mutex_);
    notices_.push_back(std::move(text));
}

uint64_t Selection::chosen_count() const {
    const std::lock_guard lock(mutex_);
    return traced_;
}

void Selection::fill_in(recording::TracingRecord& record) const {
    record.includes = patterns_of(settings_.includes, has_included_);
    record.excludes = patterns_of(settings_.excludes, has_excluded_);
    const std::lock_guard lock(mutex_);
    record.traced_methods = traced_;
    for (const auto& [reason, methods] : skipped_) record.skipped.push_back(methods);
}

std::vector<std::string> Selection::take_notices() {
    const std::lock_guard lock(mutex_);
    return std::exchange(notices_, {});
}

std::vector<std::string> Selection::near_names() const {
    const std::lock_guard lock(mutex_);
    return near_names_ && !has_included_[0] ? near_names_->names() : std::vector<std::string>();
}

}  // namespace clrscope::agent
