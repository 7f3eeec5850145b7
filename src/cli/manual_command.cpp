// `clrscope manual`: the man page, in roff, from the parser's own definitions.
#include <CLI/CLI.hpp>
#include <string>

#include "base/process.h"
#include "cli/command.h"
#include "cli/listed.h"
#include "cli/terminal.h"

namespace clrscope::cli {
namespace {

constexpr const char* manual_start = ".TH CLRSCOPE 1 \"\" \"clrscope " CLRSCOPE_VERSION R"roff(" "User Commands"
.nh
.ad l
.SH NAME
clrscope \- profile .NET and Mono programs
.SH SYNOPSIS
.B clrscope
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
clrscope shows where a .NET program's time and memory go.
It attaches to a running program, given by \fB\-p\fR or \fB\-n\fR, or launches the command after \fB\-\-\fR.
.PP
A launched program keeps its standard streams, and clrscope talks on standard error.
Ctrl\-C or SIGTERM ends a recording and keeps it.
A program that was attached to runs on; a launched one gets the signal too.
.SH OPTIONS
)roff";

constexpr const char* manual_end = R"roff(.SH EXIT STATUS
0 when done, 1 after a failure, and 2 for wrong usage.
Otherwise it is that of the launched program.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If it is not empty, nothing is coloured.
.SH FILES
These are under the folder that holds clrscope's \fIbin\fR.
.TP
.I lib/clrscope
The agents that programs load, and the managed API.
.TP
.I share/doc/clrscope
The whole manual, starting at \fIREADME.md\fR.
)roff";

// Typeset, these characters could no longer be searched for, or pasted into a shell.
std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";
    for (const char character : text) {
        switch (character) {
            case '\\': escaped += "\\e"; break;
            case '-': escaped += "\\-"; break;
            case '\'': escaped += "\\(aq"; break;
            case '`': escaped += "\\(ga"; break;
            case '~': escaped += "\\(ti"; break;
            case '^': escaped += "\\(ha"; break;
            case '\n': escaped += "\n\\&"; break;
            default: escaped += character;
        }
    }
    return escaped;
}

std::string roff_bold(std::string_view text) { return "\\fB" + roff_text(text) + "\\fR"; }
std::string roff_italic(std::string_view text) { return "\\fI" + roff_text(text) + "\\fR"; }

std::string roff_spelling(const CLI::Option& option) {
    if (option.get_positional()) return roff_italic(option.get_name());
    std::string spelling;
    for (const std::string& name : split(option.get_name(false, true), ','))
        spelling += (spelling.empty() ? "" : ", ") + roff_bold(name);
    return takes_value(option) ? spelling + " " + roff_italic(value_name_of(option)) : spelling;
}

std::string roff_options(const CLI::App& command) {
    std::string text;
    for (const std::string& group : command.get_groups()) {
        if (!group.empty() && group != "Options") text += ".PP\n" + roff_text(group) + ":\n";
        for (const CLI::Option* option : listed_options(command)) {
            if (option->get_group() != group || (option == command.get_help_ptr() && command.get_parent())) continue;
            text += ".TP\n" + roff_spelling(*option) + "\n" + roff_text(option->get_description()) + "\n";
        }
    }
    return text;
}

// An indented line is an example, and what follows a wider gap in it is a remark.
std::string roff_footer(const std::string& footer) {
    std::string text = footer.empty() ? "" : ".PP\n";
    for (const std::string& line : split(footer, '\n')) {
        if (line.empty()) {
            text += ".PP\n";
        } else if (!line.starts_with("  ")) {
            text += roff_text(line) + "\n";
        } else {
            const size_t gap = line.find("  ", 2);
            text += ".RS 2\n" + roff_bold(line.substr(2, gap - 2)) + "\n";
            if (const size_t remark = line.find_first_not_of(' ', gap); remark != line.npos)
                text += ".RS 4\n" + roff_text(line.substr(remark)) + "\n.RE\n";
            text += ".RE\n";
        }
    }
    return text;
}

std::string roff_usage(const CLI::App& command) {
    std::string usage = listed_commands(command).empty() ? " [OPTIONS]" : " COMMAND";
    std::string launch;
    for (const CLI::Option* option : listed_options(command)) {
        if (is_launched_command(*option)) {
            launch = " [-- COMMAND...]";
        } else if (option->get_positional() || option->get_required()) {
            usage += (option->get_positional() ? " " : " " + option->get_name() + " ") + value_name_of(*option);
            if (option->get_expected_max() > 1) usage += "...";
        }
    }
    return roff_text(usage + launch);
}

std::string roff_commands(const CLI::App& outer, const std::string& outer_name) {
    std::string text;
    for (const CLI::App* command : listed_commands(outer)) {
        const std::string name = outer_name + " " + command->get_name();
        text += ".SS " + name + roff_usage(*command) + "\n" + roff_text(command->get_description()) + ".\n";
        text += roff_options(*command);
        if (command->get_footer() != outer.get_footer()) text += roff_footer(command->get_footer());
        text += roff_commands(*command, name);
    }
    return text;
}

}  // namespace

Command add_manual_command(CLI::App& app) {
    CLI::App& parser = *app.add_subcommand("manual", "Print the man page");
    parser.footer("Examples:\n  clrscope manual | man -l -");
    return {&parser, [&app](const Arguments&) {
                const std::string page = manual_start + roff_options(app) + roff_footer(app.get_footer()) +
                                         ".SH COMMANDS\n" + roff_commands(app, app.get_name()) + manual_end;
                return write_output(page).map([] { return 0; });
            }};
}

}  // namespace clrscope::cli
