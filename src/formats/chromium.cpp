// Chromium's trace events, which Perfetto and chrome://tracing show on a timeline.
#include "formats/chromium.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/timeline.h"
#include "formats/json_string.h"

namespace clrscope::formats {
namespace {

class TraceEvents {
public:
    TraceEvents(const profile::Profile& profile, profile::Metric metric, LineWriter& output)
        : profile_(profile),
          metric_(metric),
          output_(output),
          timeline_(analysis::Timeline::of(profile, {&metric, 1})) {
        for (const profile::Function* const function : timeline_.functions)
            names_.push_back(json_string(function->name));
    }

    void write() {
        output_.write_line(R"({"displayTimeUnit":"ms","traceEvents":[)");
        std::set<profile::Index> named;
        for (const analysis::Timeline::Lane& lane : timeline_.lanes) {
            const profile::Thread& thread = profile_.threads[lane.thread];
            const recording::ProcessRecord& process = profile_.processes[thread.process].identity;
            ids_ = fmt::format(R"("pid":{},"tid":{})", process.pid, thread.os_id);
            if (named.insert(thread.process).second) write_name("process_name", process.name);
            if (!thread.name.empty()) write_name("thread_name", thread.name);
            write_slices(lane, process.start_unix_ns - profile_.start_unix_ns());
        }
        output_.write_line("]}");
    }

private:
    // A sample stands for the CPU time before it. Slices are exactly that long, so that they add up as in a report.
    void write_slices(const analysis::Timeline::Lane& lane, uint64_t process_start) {
        uint64_t end = 0;
        std::vector<profile::Index> path;
        for (const profile::Index each : lane.samples) {
            const profile::Sample& sample = profile_.samples()[each];
            const uint64_t length = profile_.value(metric_, each), time = process_start + sample.time_ns;
            const uint64_t start = time - std::min(time, length);
            // A shorter gap is the clocks' jitter, and would cut a long call into pieces.
            if (start > end + std::max(length, longest_jitter_ns)) {
                move_to({}, end);
                end = start;
            }
            timeline_.path_of(sample, path);
            move_to(path, end);
            end += length;
        }
        move_to({}, end);
    }

    void move_to(const std::vector<profile::Index>& path, uint64_t time_ns) {
        const auto shared = static_cast<size_t>(std::ranges::mismatch(open_, path).in1 - open_.begin());
        for (; open_.size() > shared; open_.pop_back()) write_edge('E', open_.back(), time_ns);
        while (open_.size() < path.size()) write_edge('B', open_.emplace_back(path[open_.size()]), time_ns);
    }

    void write_edge(char phase, profile::Index function, uint64_t time_ns) {
        write_event(fmt::format(R"("ph":"{}","ts":{}.{:03},"name":{})", phase, time_ns / 1000, time_ns % 1000,
                                names_[function]));
    }

    void write_name(const char* kind, const std::string& name) {
        write_event(fmt::format(R"("ph":"M","name":"{}","args":{{"name":{}}})", kind, json_string(name)));
    }

    void write_event(const std::string& members) {
        output_.write_line(fmt::format("{}{{{},{}}}", std::exchange(comma_, ","), members, ids_));
    }

    // Kernel time comes in whole ticks.
    static constexpr uint64_t longest_jitter_ns = 4'000'000;

    const profile::Profile& profile_;
    const profile::Metric metric_;
    LineWriter& output_;
    const analysis::Timeline timeline_;
    std::vector<std::string> names_;
    std::string ids_;
    std::vector<profile::Index> open_;
    const char* comma_ = "";
};

}  // namespace

Expected<> write_chromium(const profile::Profile& profile, profile::Metric metric, LineWriter output) {
    return profile.require_samples("the chromium format").and_then([&] {
        TraceEvents(profile, metric == profile::Metric::samples ? profile::Metric::cpu : metric, output).write();
        return output.finish();
    });
}

}  // namespace clrscope::formats
