// What may stand at the cursor of a command line, by the parser's own definitions.
#include "cli/completion.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <set>

#include "cli/listed.h"
#include "cli/terminal.h"
#include "profile/metric.h"
#include "target/discovery.h"

namespace clrscope::cli {
namespace {

std::vector<Candidate> running_programs(bool by_id) {
    std::vector<Candidate> candidates;
    for (const target::DotnetProcess& process : target::dotnet_processes()) {
        const std::string id = std::to_string(process.pid);
        if (by_id) {
            candidates.push_back({id, harmless(process.name)});
        } else if (harmless(process.name) == process.name) {
            candidates.push_back({process.name, "process " + id});
        }
    }
    return candidates;
}

std::vector<Candidate> choices_for(const std::string& value_name) {
    std::map<std::string, Arguments> choices{
        {"CLOCK", {"auto", "perf", "timer"}},
        {"COLUMN", {"self", "total"}},
        {"EVENTS", {"cpu", "wall", "alloc", "heap", "exception", "lock", "all"}},
        {"FORMAT", {"html", "folded", "speedscope", "chromium", "pprof", "callchain", "hot"}},
        {"GROUP", {"assembly", "namespace", "type"}},
        {"SHELL", {"bash", "zsh", "fish", "powershell"}}};
    for (size_t metric = 0; metric < profile::metric_count; ++metric)
        choices["METRIC"].emplace_back(name_of(static_cast<profile::Metric>(metric)));
    std::vector<Candidate> candidates;
    for (const std::string& word : choices[value_name]) candidates.push_back({word, ""});
    return candidates;
}

// The value starts at `start` in the word that is being typed.
Completion complete_value(const CLI::Option& option, const std::string& typed, size_t start) {
    const std::string name = value_name_of(option);
    for (const char* path : {"FILE", "OUT", "DIR", "FOLDER", "LIBRARY"}) {
        if (name.find(path) != name.npos) return {Completion::Kind::files};
    }
    const bool is_process = option.check_lname("pid") || option.check_lname("name");
    Completion completion{.candidates = is_process ? running_programs(option.check_lname("pid")) : choices_for(name)};
    if (const size_t last = typed.rfind(option.get_delimiter()); last != typed.npos) start = last + 1;
    for (Candidate& candidate : completion.candidates) candidate.word.insert(0, typed, 0, start);
    return completion;
}

const CLI::Option* option_with_value(const CLI::App& command, const std::string& word) {
    const CLI::Option* const option = word.starts_with('-') ? command.get_option_no_throw(word) : nullptr;
    return option && takes_value(*option) ? option : nullptr;
}

Completion complete_option(const CLI::App& command, const std::string& typed) {
    Completion completion;
    for (const CLI::Option* option : listed_options(command)) {
        if (is_launched_command(*option)) completion.candidates.push_back({"--", option->get_description()});
        for (const std::string& name : option->get_lnames())
            completion.candidates.push_back({"--" + name, option->get_description()});
        for (const std::string& name : option->get_snames()) {
            if (typed == "-" + name) completion.candidates.push_back({typed, option->get_description()});
        }
    }
    return completion;
}

Completion complete_argument(const CLI::App& command, const std::string& typed) {
    if (const size_t equals = typed.find('='); equals != typed.npos) {
        if (const auto* option = option_with_value(command, typed.substr(0, equals)))
            return complete_value(*option, typed, equals + 1);
    }
    if (typed.starts_with('-')) return complete_option(command, typed);

    Completion completion;
    for (const CLI::App* inner : listed_commands(command))
        completion.candidates.push_back({inner->get_name(), inner->get_description()});
    if (!completion.candidates.empty()) return completion;
    for (const CLI::Option* option : listed_options(command)) {
        if (option->get_positional() && !is_launched_command(*option)) return complete_value(*option, typed, 0);
    }
    return complete_option(command, typed);
}

}  // namespace

Completion complete(const CLI::App& tool, const Arguments& before, const std::string& typed) {
    const CLI::App* command = &tool;
    const CLI::Option* awaited = nullptr;
    for (size_t index = 0; index < before.size(); ++index) {
        const std::string& word = before[index];
        if (word == "--") {
            const auto options = listed_options(*command);
            const bool launches = std::ranges::any_of(options, [](auto* each) { return is_launched_command(*each); });
            return {launches ? Completion::Kind::command : Completion::Kind::files, {}, index + 1};
        }
        if (awaited) {
            if (word != "=") awaited = nullptr;  // bash makes three words of --by=cpu
            continue;
        }
        awaited = option_with_value(*command, word);
        for (const CLI::App* inner : listed_commands(*command)) {
            if (inner->get_name() == word) command = inner;
        }
    }
    Completion completion = awaited ? complete_value(*awaited, typed, 0) : complete_argument(*command, typed);
    std::set<std::string> offered;
    std::erase_if(completion.candidates, [&](const Candidate& candidate) {
        return !candidate.word.starts_with(typed) || !offered.insert(candidate.word).second;
    });
    return completion;
}

}  // namespace clrscope::cli
