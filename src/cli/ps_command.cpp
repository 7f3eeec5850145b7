// `clrscope ps`: lists the running .NET programs.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "cli/command.h"
#include "cli/json.h"
#include "cli/layout.h"
#include "target/discovery.h"

namespace clrscope::cli {
namespace {

using target::DotnetProcess;

// In the order of RuntimeKind.
constexpr std::array runtime_keys{"CoreCLR", ".NET Framework", "Mono"};
constexpr std::array runtime_titles{".NET", ".NET Framework", "Mono"};

std::string processes_json(const std::vector<DotnetProcess>& processes) {
    Json list = Json::array();
    for (const DotnetProcess& process : processes) {
        list.push_back({{"pid", process.pid},
                        {"own_pid", process.own_pid},
                        {"name", process.name},
                        {"runtime", runtime_keys.at(static_cast<size_t>(process.runtime))},
                        {"version", process.version.empty() ? Json() : Json(process.version)},
                        {"user", process.user},
                        {"command", process.command_line},
                        {"obstacle", process.obstacle ? Json(process.obstacle->cause) : Json()}});
    }
    return json_text(list);
}

std::string processes_text(const std::vector<DotnetProcess>& processes, const Terminal& terminal) {
    if (processes.empty()) return "No .NET program is running.\n";
    size_t name_width = 4;
    for (const DotnetProcess& process : processes)
        name_width = std::max(name_width, columns_of(harmless(process.name)));
    const auto padded = [&](const std::string& name) {
        return name + std::string(name_width + 2 - columns_of(name), ' ');
    };
    const auto is_inside = [](const DotnetProcess& process) { return process.own_pid != process.pid; };
    const bool has_containers = std::ranges::any_of(processes, is_inside);
    const auto cells = [&](const std::string& pid, const std::string& own_pid, const std::string& user,
                           const std::string& runtime) {
        return has_containers ? std::vector{pid, own_pid, user, runtime} : std::vector{pid, user, runtime};
    };
    Table table(cells("PID", "Inside", "User", "Runtime"), padded("Name") + "Command");
    std::string obstacles;
    for (const DotnetProcess& process : processes) {
        const std::string runtime = runtime_titles.at(static_cast<size_t>(process.runtime)) +
                                    (process.version.empty() ? "" : " " + process.version);
        table.add({cells(std::to_string(process.pid), is_inside(process) ? std::to_string(process.own_pid) : "",
                         process.user, harmless(runtime)),
                   shell_command(process.command_line), Style::plain, padded(harmless(process.name))});
        if (process.obstacle) obstacles += paragraph(terminal, process.obstacle->cause, "note: ", Style::yellow);
    }
    return table.text(terminal) + (obstacles.empty() ? "" : "\n") + obstacles;
}

}  // namespace

Command add_ps_command(CLI::App& app) {
    const auto json = std::make_shared<bool>(false);
    CLI::App& parser = *app.add_subcommand("ps", "List the running .NET programs");
    parser.add_flag("--json", *json, "Print JSON");
    return {&parser, [json](const Arguments&) {
                const auto processes = target::dotnet_processes();
                const std::string text =
                    *json ? processes_json(processes) : processes_text(processes, Terminal::of_output());
                return write_output(text).map([] { return 0; });
            }};
}

}  // namespace clrscope::cli
