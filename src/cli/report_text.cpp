// A report as text for people.
#include "cli/report_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "cli/layout.h"
#include "cli/quantities.h"
#include "cli/trace_facts.h"
#include "cli/tree_lines.h"

namespace clrscope::cli {
namespace {

using profile::Metric;

Style style_of(const analysis::Entry& entry) {
    if (entry.kind == profile::FrameKind::managed) return Style::plain;
    return entry.kind == profile::FrameKind::native ? Style::cyan : Style::yellow;
}

class ReportText {
public:
    ReportText(const Selection& selection, const Report& report, const Terminal& terminal, Hints hints)
        : selection_(selection), profile_(selection.profile), report_(report), terminal_(terminal), hints_(hints) {}

    std::string whole() const {
        std::string text = totals();
        for (const std::string& part :
             {processes(), choice_of_methods(), notes_text(report_.notes, terminal_), view()}) {
            if (!part.empty()) text += "\n" + part;
        }
        return text;
    }

private:
    std::string value(uint64_t amount) const { return value_text(amount, unit_of(selection_.metric)); }
    std::string percent(uint64_t amount) const { return percent_text(amount, selection_.total); }

    // A trace has one more column.
    template <class Cell>
    std::vector<Cell> with_calls(std::vector<Cell> cells, Cell calls) const {
        if (report_.has_calls) cells.push_back(std::move(calls));
        return cells;
    }
    std::vector<std::string> headings(std::vector<std::string> cells) const {
        return with_calls<std::string>(std::move(cells), "Calls");
    }
    std::vector<std::string> row(std::vector<std::string> cells, uint64_t calls) const {
        return with_calls(std::move(cells), count_text(calls));
    }

    std::string name_heading() const {
        constexpr std::array<const char*, 4> headings{"Method", "Type", "Namespace", "Assembly"};
        return headings[static_cast<size_t>(report_.request.grouping)];
    }

    std::string hint(std::string_view text) const {
        return hints_ == Hints::shown ? terminal_.paint(Style::dim, text) + "\n" : "";
    }

    std::string more(size_t count, std::string_view what) const {
        return count != 0 ? hint(fmt::format("{} {}; --top 0 shows all.", count_text(count), what)) : "";
    }

    std::string totals() const {
        const auto& sources = profile_.sources;
        const std::string samples = count_text(profile_.total(Metric::samples), "sample");
        std::string text = samples;
        if (report_.has_calls) {
            text = count_text(profile_.total(Metric::calls), "call");
            if (profile_.has(Metric::time)) text = time_text(profile_.total(Metric::time)) + " of real time in " + text;
        } else if (!profile_.has(Metric::samples)) {
            // Another profiler's, which may count waiting too.
            text = time_text(selection_.total) + " in all";
        } else if (selection_.metric == Metric::cpu && selection_.total != 0) {
            text = fmt::format("{} of CPU time ({} user, {} kernel) in {}", value(selection_.total),
                               value(profile_.total(Metric::user)), value(profile_.total(Metric::kernel)), samples);
        } else if (selection_.metric != Metric::samples && selection_.total != 0) {
            text = fmt::format("{} of {} time in {}", value(selection_.total), name_of(selection_.metric), samples);
        }
        if (selection_.total != selection_.unfiltered_total) {
            text += fmt::format("; {} of all that was recorded",
                                percent_text(selection_.total, selection_.unfiltered_total));
        }
        const std::string title = sources.size() == 1 ? sources[0].path : count_text(sources.size(), "file");
        return terminal_.paint(Style::bold, harmless(title)) + "\n" + paragraph(terminal_, text);
    }

    std::string processes() const {
        if (profile_.processes.empty()) return {};
        std::vector<const profile::Process*> order;
        order.reserve(profile_.processes.size());
        for (const profile::Process& process : profile_.processes) order.push_back(&process);
        std::ranges::sort(order, [](const profile::Process* a, const profile::Process* b) {
            return std::tuple(b->is_selected, b->sampled.cpu_ns(), b->traced_calls, a) <
                   std::tuple(a->is_selected, a->sampled.cpu_ns(), a->traced_calls, b);
        });
        constexpr size_t most_listed = 12;
        const size_t listed = report_.request.top == 0 ? order.size() : std::min(order.size(), most_listed);
        Table table({"PID", report_.has_calls ? "Calls" : "CPU", "Duration"}, "Process");
        for (const profile::Process* process : std::span(order).first(listed)) {
            table.add({{std::to_string(process->identity.pid),
                        report_.has_calls ? count_text(process->traced_calls) : time_text(process->sampled.cpu_ns()),
                        time_text(process->duration_ns)},
                       process->identity.name + (process->is_selected ? "" : " [left out]"),
                       process->is_selected ? Style::plain : Style::dim});
        }
        std::string text = table.text(terminal_) + more(order.size() - listed, "more");
        if (!order.back()->is_selected) text += hint("Choose others with --process or --all-processes.");
        return text;
    }

    std::string choice_of_methods() const {
        std::string text;
        for (const std::string& line : trace_summary(profile_)) text += paragraph(terminal_, line);
        return text;
    }

    std::string view() const {
        if (report_.tree.nodes.empty()) return {};
        switch (report_.request.view) {
            case View::methods: return methods(report_.methods, report_.tree.entries, name_heading());
            case View::tree: return tree();
            case View::callers:
            case View::callees: return matches();
            case View::threads: return threads();
            case View::tiers: return tiers();
        }
        return {};
    }

    std::string methods(const Top<analysis::HotMethod>& top, const std::vector<analysis::Entry>& entries,
                        const std::string& heading) const {
        Table table(headings({"Self", "", "Total", ""}), heading);
        for (const analysis::HotMethod& method : top.items) {
            const analysis::Entry& entry = entries[method.entry];
            const bool has_self = method.self != 0;
            table.add({row({has_self ? percent(method.self) : "-", has_self ? value(method.self) : "",
                            percent(method.total), value(method.total)},
                           method.calls),
                       entry.name, style_of(entry)});
        }
        return table.text(terminal_) + more(top.left_out, "more");
    }

    std::string tree() const {
        const auto& nodes = report_.nodes.items;
        const auto lines = tree_lines(nodes, terminal_.is_interactive() ? terminal_.width / 4 : 160);
        Table table(headings({"Total", "", "Self"}), name_heading());
        for (size_t i = 0; i < nodes.size(); ++i) {
            const analysis::Entry& entry = report_.tree.entries[nodes[i].entry];
            table.add({row({percent(nodes[i].total), value(nodes[i].total),
                            nodes[i].self != 0 ? percent(nodes[i].self) : "-"},
                           nodes[i].calls),
                       entry.name, style_of(entry), lines[i]});
        }
        return table.text(terminal_) +
               more(report_.nodes.left_out, report_.request.top ? "more" : "more under 1% each");
    }

    std::string matches() const {
        const bool callers = report_.request.view == View::callers;
        std::string text;
        for (const auto& [method, neighbours] : report_.matches.items) {
            Table table(headings({"Total", "", "Share"}), callers ? "Callers of" : "Callees of");
            table.add({row({percent(method.total), value(method.total), ""}, method.calls),
                       report_.tree.entries[method.entry].name, Style::bold});
            const auto add_row = [&, whole = method.total](uint64_t amount, const std::string& name, Style style,
                                                           std::string calls = "") {
                table.add({with_calls({percent(amount), value(amount), percent_text(amount, whole)}, std::move(calls)),
                           name, style, callers ? "← " : "→ "});
            };
            for (const analysis::Neighbour& neighbour : neighbours.items) {
                const analysis::Entry& entry = report_.tree.entries[neighbour.entry];
                add_row(neighbour.total, entry.name, style_of(entry), count_text(neighbour.calls));
            }
            if (!callers && method.self != 0) add_row(method.self, "[self]", Style::dim);
            if (callers && neighbours.items.empty()) add_row(method.total, "[start of the stack]", Style::dim);
            text += (text.empty() ? "" : "\n") + table.text(terminal_) + more(neighbours.left_out, "more");
        }
        return text + (report_.matches.left_out != 0 ? "\n" : "") + more(report_.matches.left_out, "more matched");
    }

    std::string threads() const {
        using Cells = std::vector<std::string>;
        Table table(report_.has_calls ? Cells{"Total", "", "Calls", "PID", "TID"}
                                      : Cells{"Total", "", "User", "Kernel", "Samples", "PID", "TID"},
                    "Thread");
        for (const analysis::BusyThread& busy : report_.threads.items) {
            const profile::Thread& thread = profile_.threads[busy.thread];
            Cells cells = row({percent(busy.total), value(busy.total)}, busy.calls);
            if (!report_.has_calls) {
                cells.insert(cells.end(), {time_text(busy.tally.user_ns), time_text(busy.tally.kernel_ns),
                                           count_text(busy.tally.samples)});
            }
            cells.insert(cells.end(), {std::to_string(profile_.processes[thread.process].identity.pid),
                                       std::to_string(thread.os_id)});
            table.add({cells, thread.name.empty() ? "[unnamed]" : thread.name});
        }
        return table.text(terminal_) + more(report_.threads.left_out, "more");
    }

    std::string tiers() const {
        Table table({"Self", ""}, "Code");
        std::string lists;
        for (const auto& [share, top] : report_.tiers) {
            if (!share.is_managed && share.self == 0) continue;
            table.add({{percent(share.self), value(share.self)}, std::string(share.name)});
            if (!share.is_managed || top.items.empty()) continue;
            lists += "\n" + methods(top, report_.tier_entries, fmt::format("In {} code", share.name));
        }
        return table.text(terminal_) + lists;
    }

    const Selection& selection_;
    const profile::Profile& profile_;
    const Report& report_;
    const Terminal& terminal_;
    Hints hints_;
};

}  // namespace

std::string report_text(const Selection& selection, const Report& report, const Terminal& terminal, Hints hints) {
    return ReportText(selection, report, terminal, hints).whole();
}

}  // namespace clrscope::cli
