// The options that `record` and `env record` share.
#include "cli/sampling_options.h"

#include <CLI/CLI.hpp>

#include "base/process.h"

namespace clrscope::cli {

void SamplingOptions::add_to(CLI::App& parser) {
    parser.add_option("-d,--duration", text.duration, "End after this long: 30, 30s, 250ms, 5m")->type_name("TIME");
    parser.add_option("--delay", text.delay, "Start after this long")->type_name("TIME");
    parser.add_option("--rate", text.rate, "Samples for each second of CPU time; 1000 by default")->type_name("HZ");
    parser.add_option("-e,--events", events, "What to record: cpu")->type_name("EVENTS");
    parser.add_option("--clock", text.clock, "auto, perf (even under a seccomp filter) or timer")->type_name("CLOCK");
}

Expected<channel::Settings> SamplingOptions::settings() const {
    for (const std::string& event : split(events, ',')) {
        if (event != "cpu") return fail_usage("this version cannot record '" + event + "'", "It records: cpu");
    }
    return channel::parse_settings(text);
}

}  // namespace clrscope::cli
