// Follows a service by its name: waits for it, has it recorded, and waits for it again when it exits.
#include "cli/following.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/local_socket.h"
#include "cli/progress.h"
#include "target/discovery.h"

namespace clrscope::cli {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using std::chrono::steady_clock;

// A service that is starting or ending refuses for a moment, and in a restart there may be two.
constexpr auto longest_passing_trouble = 2s;

// A look reads all of /proc, so a long wait has fewer.
nanoseconds rest_after(nanoseconds waited) { return std::clamp<nanoseconds>(waited / 10, 100ms, 2s); }

class Follower {
public:
    Follower(const std::string& name, const channel::Settings& settings, target::Signals& signals)
        : name_(name),
          settings_(settings),
          signals_(signals),
          start_(after(nanoseconds(settings.delay_ns))),
          end_(settings.duration_ns == 0 ? Deadline::max() : start_ + nanoseconds(settings.duration_ns)) {}

    Expected<> run(const std::function<Visit(Pid, const channel::Settings&)>& record) {
        for (Deadline since = steady_clock::now(); steady_clock::now() < end_;) {
            const std::vector<Pid> found = target::processes_called(name_);
            const auto pid = target::only_process(found, name_);
            const Visit visit = pid ? record(*pid, remaining_settings()) : Visit{fail(pid.error())};
            has_recorded_ |= visit.has_recorded;
            if (visit.has_recorded) {
                since = steady_clock::now();
                told_.clear();
            }
            last_trouble_ = visit.outcome ? std::nullopt : std::optional(visit.outcome.error());
            if (visit.was_interrupted || steady_clock::now() >= end_) break;
            const bool is_absent = found.empty();
            if (is_absent) tell_absence();
            if (is_absent || visit.outcome) troubled_since_.reset();
            if (!is_absent && !visit.outcome && !bear(visit)) return visit.outcome;
            if (is_interrupted_within(rest_after(steady_clock::now() - since))) break;
        }
        if (has_recorded_) return {};
        if (!last_trouble_) return fail("nothing was recorded: it ended as the recording began");
        return fail("nothing was recorded: " + last_trouble_->cause, last_trouble_->cure);
    }

private:
    channel::Settings remaining_settings() const {
        const Deadline now = steady_clock::now(), from = std::max(now, start_);
        channel::Settings remaining = settings_;
        remaining.delay_ns = (from - now) / 1ns;
        if (settings_.duration_ns != 0) remaining.duration_ns = std::max<int64_t>((end_ - from) / 1ns, 1);
        return remaining;
    }

    void tell_absence() {
        const std::string text =
            "Waiting for a .NET program called '" + name_ + "'" + (has_recorded_ ? " to start again." : ".");
        if (std::exchange(told_, text) != text) tell_news(text);
    }

    // False if it is time to give up.
    bool bear(const Visit& visit) {
        if (!troubled_since_) troubled_since_ = steady_clock::now();
        if (!visit.has_recorded && steady_clock::now() - *troubled_since_ < longest_passing_trouble) return true;
        if (!has_recorded_) return false;
        const Failure& trouble = visit.outcome.error();
        if (std::exchange(told_, trouble.cause) != trouble.cause)
            tell_failure({trouble.cause, trouble.cure + (trouble.cure.empty() ? "" : " ") + "clrscope keeps trying."});
        return true;
    }

    bool is_interrupted_within(nanoseconds time) {
        wait_for_any(std::array{signals_.descriptor().get()}, std::min(after(time), end_));
        return signals_.take_interrupt().has_value();
    }

    const std::string& name_;
    const channel::Settings& settings_;
    target::Signals& signals_;
    const Deadline start_;
    const Deadline end_;
    bool has_recorded_ = false;
    std::optional<Deadline> troubled_since_;
    std::optional<Failure> last_trouble_;
    std::string told_;  // last, and so not again
};

}  // namespace

Expected<> follow_by_name(const std::string& name, const channel::Settings& settings, target::Signals& signals,
                          const std::function<Visit(Pid, const channel::Settings&)>& record) {
    return Follower(name, settings, signals).run(record);
}

}  // namespace clrscope::cli
