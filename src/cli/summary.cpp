// What `record` says when it ends.
#include "cli/summary.h"

#include "cli/report_text.h"

namespace clrscope::cli {

Expected<> print_summary(const std::string& recording) {
    const auto selection = load_selection({{recording}});
    if (!selection) return fail(selection.error());
    const auto report = make_report(*selection, {.top = 10});
    if (!report) return fail(report.error());

    const Terminal terminal = Terminal::of_messages();
    const std::string file = shell_quoted(recording.starts_with('-') ? "./" + recording : recording);
    std::string next = "clrscope report " + file + " --tree";
    if (selection->total == 0) next = "clrscope info " + file;
    write_message(report_text(*selection, *report, terminal, Hints::omitted) +
                  "\nNext: " + terminal.paint(Style::bold, next) + "\n");
    return selection->profile.intact();
}

}  // namespace clrscope::cli
