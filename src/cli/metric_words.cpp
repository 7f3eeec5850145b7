// What each metric is called in sentences and in headings.
#include "cli/metric_words.h"

#include "cli/quantities.h"

namespace clrscope::cli {

MetricWords words_for(profile::Metric metric) {
    using enum profile::Metric;
    switch (metric) {
        case wall: return {"Wall", "Spent in", "Slower", "Faster", "No real time was recorded outside idle threads."};
        case blocked:
            return {"Blocked", "Blocked in", "Blocked longer", "Blocked less",
                    "No thread was seen blocked, but for idle ones."};
        case lock: return {"Waited", "Waited in", "Waited longer", "Waited less", "No thread had to wait for a lock."};
        case alloc:
            return {"Allocated", "Allocated in", "Allocated more", "Allocated less",
                    "No allocation was sampled. One is for about every 100 KB: record for longer, or while the program "
                    "is busy."};
        case heap:
            return {
                "Alive", "Allocated in", "Kept more", "Kept less",
                "No sampled object is still alive. Only those that were allocated during the recording are followed."};
        case exception: return {"Thrown", "Thrown in", "Thrown more", "Thrown less", "No exception was thrown."};
        case calls: return {"Calls", "Method", "Called more", "Called less"};
        default:
            return {"CPU", "Method", "Slower", "Faster",
                    "There are no samples. Only threads that use CPU are sampled: record for longer, or while the "
                    "program is busy."};
    }
}

std::string amount_text(uint64_t value, profile::Metric metric) {
    using enum profile::Metric;
    switch (metric) {
        case cpu: return time_text(value) + " of CPU time";
        case wall: return time_text(value) + " of threads' real time";
        case blocked: return time_text(value) + " blocked";
        case lock: return time_text(value) + " of waiting for locks";
        case alloc: return bytes_text(value) + " allocated";
        case heap: return bytes_text(value) + " still alive";
        case exception: return count_text(value, "exception");
        default: return value_text(value, unit_of(metric));
    }
}

std::string events_text(recording::Events events) {
    std::string text;
    for (const profile::Metric metric : main_metrics(profile::metrics_of(events)))
        text += (text.empty() ? "" : ",") + std::string(name_of(metric));
    return text;
}

std::vector<profile::Metric> main_metrics(std::vector<profile::Metric> metrics) {
    using enum profile::Metric;
    std::erase_if(metrics,
                  [](auto each) { return each == user || each == kernel || each == samples || each == blocked; });
    return metrics;
}

}  // namespace clrscope::cli
