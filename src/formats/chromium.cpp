// Chromium's trace events, which Perfetto and chrome://tracing show on a timeline.
#include "formats/chromium.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/timeline.h"
#include "formats/json_string.h"
#include "formats/runtime_tracks.h"
#include "formats/trace_events.h"

namespace clrscope::formats {
namespace {

class ThreadTracks {
public:
    ThreadTracks(const profile::Profile& profile, profile::Metric metric, TraceEvents& events)
        : profile_(profile),
          metric_(metric),
          events_(events),
          timeline_(analysis::Timeline::of(profile, {&metric, 1})) {
        for (const analysis::Timeline::Place& place : timeline_.places)
            names_.push_back(json_string(place.function->name));
    }

    void write() {
        const uint64_t profile_start = profile_.start_unix_ns();
        for (const analysis::Timeline::Lane& lane : timeline_.lanes) {
            const profile::Thread& thread = profile_.threads[lane.thread];
            const recording::ProcessRecord& process = profile_.processes[thread.process].identity;
            events_.use_track(process.pid, thread.os_id, thread.name);
            if (unit_of(metric_) == profile::Unit::nanoseconds) {
                write_slices(lane, process.start_unix_ns - profile_start);
            } else {
                write_moments(lane, process.start_unix_ns - profile_start);
            }
        }
    }

private:
    // A sample stands for the time before it. Slices are exactly that long, so that they add up as in a report.
    void write_slices(const analysis::Timeline::Lane& lane, uint64_t process_start) {
        const std::vector<uint64_t> starts = latest_starts(lane, process_start);
        uint64_t end = 0;
        std::vector<profile::Index> path;
        for (size_t at = 0; at < starts.size(); ++at) {
            const uint64_t length = profile_.value(metric_, lane.samples[at]);
            if (starts[at] > end + jitter_before(length)) {
                move_to({}, end);
                end = starts[at];
            }
            timeline_.path_of(profile_.samples()[lane.samples[at]], path);
            move_to(path, end);
            end += length;
        }
        move_to({}, end);
    }

    // Time is shared out among samples, so one can be longer than the way back to the last, which must then give way.
    std::vector<uint64_t> latest_starts(const analysis::Timeline::Lane& lane, uint64_t process_start) const {
        std::vector<uint64_t> starts(lane.samples.size());
        uint64_t next_start = UINT64_MAX;
        for (size_t at = starts.size(); at-- > 0;) {
            const profile::Index each = lane.samples[at];
            const uint64_t end = std::min<uint64_t>(process_start + profile_.samples()[each].time_ns, next_start);
            starts[at] = next_start = end - std::min(end, profile_.value(metric_, each));
        }
        return starts;
    }

    // A gap up to this is the clocks' doing, and would cut a long call into pieces. Each wait for a lock is timed.
    uint64_t jitter_before(uint64_t length) const {
        if (metric_ == profile::Metric::lock) return 0;
        return analysis::measures_span(metric_) ? longest_jitter_ns : std::max(length, longest_jitter_ns);
    }

    void move_to(const std::vector<profile::Index>& path, uint64_t time_ns) {
        const auto shared = static_cast<size_t>(std::ranges::mismatch(open_, path).in1 - open_.begin());
        for (; open_.size() > shared; open_.pop_back()) events_.write('E', time_ns, names_[open_.back()]);
        while (open_.size() < path.size()) events_.write('B', time_ns, names_[open_.emplace_back(path[open_.size()])]);
    }

    // Bytes and counts have no length. Each moment spells its whole stack, so those of a storm are joined.
    void write_moments(const analysis::Timeline::Lane& lane, uint64_t process_start) {
        struct Moment {
            profile::Index first_sample = 0;
            uint64_t value = 0;
        };
        std::vector<Moment> moments;
        std::map<profile::Index, size_t> latest_of_stack;
        const std::vector<profile::Sample>& samples = profile_.samples();
        for (const profile::Index each : lane.samples) {
            const auto [entry, is_new] = latest_of_stack.try_emplace(timeline_.merged_stacks[samples[each].stack]);
            size_t& latest = entry->second;
            if (is_new || samples[each].time_ns - samples[moments[latest].first_sample].time_ns >= longest_moment_ns) {
                latest = moments.size();
                moments.push_back({each});
            }
            moments[latest].value += profile_.value(metric_, each);
        }
        std::vector<profile::Index> path;
        for (const auto& [first_sample, value] : moments) {
            timeline_.path_of(samples[first_sample], path);
            std::vector<std::string_view> stack;
            for (size_t i = path.size(); i-- > 0;) stack.emplace_back(names_[path[i]]);
            events_.write('i', process_start + samples[first_sample].time_ns, stack.front(),
                          fmt::format(R"(,"s":"t","args":{{"{}":{},"stack":[{}]}})", name_of(unit_of(metric_)), value,
                                      fmt::join(stack, ",")));
        }
    }

    // Kernel time comes in whole ticks.
    static constexpr uint64_t longest_jitter_ns = 4'000'000;
    static constexpr int64_t longest_moment_ns = 10'000'000;

    const profile::Profile& profile_;
    const profile::Metric metric_;
    TraceEvents& events_;
    const analysis::Timeline timeline_;
    std::vector<std::string> names_;
    std::vector<profile::Index> open_;
};

}  // namespace

Expected<> write_chromium(const profile::Profile& profile, profile::Metric metric, LineWriter output,
                          analysis::Period period) {
    if (auto served = profile.require_samples("the chromium format"); !served) return served;
    TraceEvents events(std::move(output));
    const uint64_t start_unix_ns = profile.start_unix_ns();
    for (const profile::Process& process : profile.processes) {
        if (!process.is_selected) continue;
        events.use_track(process.identity.pid, process.identity.pid, "");
        events.name_process(process.identity.name);
        write_runtime_tracks(process, start_unix_ns, period, events);
    }
    ThreadTracks(profile, metric == profile::Metric::samples ? profile::Metric::cpu : metric, events).write();
    return events.finish();
}

}  // namespace clrscope::formats
