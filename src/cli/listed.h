// The commands and options that the help lists, for the completions and the man page to list too.
#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace clrscope::cli {

// CLI11 hides what is in no group.
inline std::vector<const CLI::App*> listed_commands(const CLI::App& command) {
    return command.get_subcommands([](const CLI::App* inner) { return !inner->get_group().empty(); });
}

inline std::vector<const CLI::Option*> listed_options(const CLI::App& command) {
    return command.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
}

inline bool takes_value(const CLI::Option& option) { return option.get_items_expected_max() > 0; }

inline bool is_launched_command(const CLI::Option& option) { return option.get_name() == "COMMAND"; }

// "FILE", "PID"
inline std::string value_name_of(const CLI::Option& option) {
    return option.get_positional() ? option.get_name() : option.get_type_name();
}

}  // namespace clrscope::cli
