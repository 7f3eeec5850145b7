// What main needs to know of a command. Each command is one file with one `add_NAME_command` function.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/failure.h"

namespace CLI {
class App;
}

namespace clrscope::cli {

using Arguments = std::vector<std::string>;

struct Command {
    CLI::App* parser = nullptr;
    // Runs after parsing and returns the exit code. `after_dashes` is what followed the first `--`, untouched.
    std::function<Expected<int>(const Arguments& after_dashes)> action;
};

Command add_ps_command(CLI::App& app);
Command add_record_command(CLI::App& app);
Command add_trace_command(CLI::App& app);
Command add_watch_command(CLI::App& app);
Command add_top_command(CLI::App& app);
Command add_env_command(CLI::App& app);
Command add_report_command(CLI::App& app);
Command add_diff_command(CLI::App& app);
Command add_export_command(CLI::App& app);
Command add_info_command(CLI::App& app);
Command add_callchain_command(CLI::App& app);
Command add_run_command(CLI::App& app);
Command add_completion_command(CLI::App& app);
Command add_complete_command(CLI::App& app);
Command add_manual_command(CLI::App& app);

}  // namespace clrscope::cli
