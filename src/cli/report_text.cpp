// A report as text for people.
#include "cli/report_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <tuple>

#include "analysis/own_code.h"
#include "cli/layout.h"
#include "cli/metric_words.h"
#include "cli/quantities.h"
#include "cli/report_totals.h"
#include "cli/trace_facts.h"
#include "cli/tree_lines.h"
#include "cli/unnamed_code.h"

namespace clrscope::cli {
namespace {

using profile::Metric;

Style style_of(const auto& entry) {
    if (entry.kind == profile::FrameKind::managed) return Style::plain;
    return entry.kind == profile::FrameKind::native ? Style::cyan : Style::yellow;
}

uint64_t cpu_time_of(const profile::Process& process) {
    const bool is_sampled = has_any(process.events.events, recording::Events::cpu);
    return is_sampled || !process.usage ? process.sampled.cpu_ns() : process.usage->program_cpu_ns;
}

std::string what_is_done_at(const analysis::Site& site) {
    std::string text = site.callee.empty() ? "" : " → " + without_parameters(site.callee);
    return site.type.empty() ? text : text + " [" + site.type + "]";
}

class ReportText {
public:
    ReportText(const Selection& selection, const Report& report, const Terminal& terminal, Hints hints)
        : selection_(selection), profile_(selection.profile), report_(report), terminal_(terminal), hints_(hints) {}

    std::string whole() const {
        std::string text = title() + totals_text(selection_, report_, terminal_);
        for (const std::string& part :
             {findings(), processes(), choice_of_methods(), notes_text(report_.notes, terminal_), view()}) {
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

    std::string title() const {
        const auto& sources = profile_.sources;
        return terminal_.paint(Style::bold,
                               harmless(sources.size() == 1 ? sources[0].path : count_text(sources.size(), "file"))) +
               "\n";
    }

    // A summary has them last, where they stay on the screen.
    std::string findings() const {
        const bool are_shown = hints_ == Hints::shown && report_.request.view == View::methods;
        return are_shown ? findings_text(report_.findings, terminal_) : "";
    }

    std::string processes() const {
        if (profile_.processes.empty()) return {};
        std::vector<const profile::Process*> order;
        order.reserve(profile_.processes.size());
        for (const profile::Process& process : profile_.processes) order.push_back(&process);
        std::ranges::sort(order, [](const profile::Process* a, const profile::Process* b) {
            return std::tuple(b->is_selected, cpu_time_of(*b), b->traced_calls, a) <
                   std::tuple(a->is_selected, cpu_time_of(*a), a->traced_calls, b);
        });
        constexpr size_t most_listed = 12;
        const size_t listed = report_.request.top == 0 ? order.size() : std::min(order.size(), most_listed);
        Table table({"PID", report_.has_calls ? "Calls" : "CPU", "Duration"}, "Process");
        for (const profile::Process* process : std::span(order).first(listed)) {
            table.add({{std::to_string(process->identity.pid),
                        report_.has_calls ? count_text(process->traced_calls) : time_text(cpu_time_of(*process)),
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
            case View::methods:
                if (report_.lists_sites) return types() + sites() + growth();
                return methods(report_.methods, report_.tree.entries, name_heading()) + unnamed_code();
            case View::lines: return lines();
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

    std::string unnamed_code() const {
        const uint64_t unnamed = notable_unnamed_value(report_.tree);
        if (unnamed == 0) return {};
        return hint(percent(unnamed) + " is in native code without names; --managed-only gives it to the callers.");
    }

    std::string value_heading() const { return std::string(words_for(selection_.metric).heading); }

    std::string types() const {
        if (report_.types.items.empty()) return {};
        Table table({"", value_heading()}, "Type");
        for (const auto& [name, amount] : report_.types.items) table.add({{percent(amount), value(amount)}, name});
        return table.text(terminal_) + more(report_.types.left_out, "more") + "\n";
    }

    std::string sites() const {
        Table table({"", value_heading()}, std::string(words_for(selection_.metric).sites));
        for (const analysis::Site& site : report_.sites.items) {
            table.add({.figures = {percent(site.value), value(site.value)},
                       .name = site.method,
                       .style = style_of(site),
                       .place = site.line == 0 ? "" : " " + place_text(site.file, site.line),
                       .detail = what_is_done_at(site)});
        }
        return table.text(terminal_) + more(report_.sites.left_out, "more");
    }

    std::string growth() const {
        if (report_.growth.empty()) return {};
        constexpr double longest_bar = 24;
        Table table({"By", "Live", "Kept"}, "Growth of what is kept");
        for (const auto& [until_ns, kept, live] : report_.growth) {
            std::string bar;
            for (auto i = std::lround(longest_bar * static_cast<double>(kept) / static_cast<double>(selection_.total));
                 i > 0; --i)
                bar += "█";
            table.add({{time_text(until_ns), value(live), value(kept)}, bar, Style::dim});
        }
        return "\n" + table.text(terminal_) +
               hint("Kept is alive at the end. Live is all that was then, garbage included.");
    }

    // The methods in the order of their largest lines, and each one's lines in the order of its source.
    std::string lines() const {
        std::map<std::string_view, size_t> ranks;
        for (const Report::Line& line : report_.lines.items) ranks.try_emplace(line.method, ranks.size());
        std::vector<Report::Line> sorted = report_.lines.items;
        std::ranges::sort(sorted, {}, [&](const Report::Line& each) {
            return std::tuple(ranks.at(each.method), each.line == 0, std::string_view(each.file), each.line);
        });
        Table table({"Self", "", "Total", ""}, "Line");
        std::string_view method;
        for (const auto& [name, file, line, self, total] : sorted) {
            if (std::exchange(method, name) != name) table.add({{"", "", "", ""}, name, Style::bold});
            table.add({{self != 0 ? percent(self) : "-", self != 0 ? value(self) : "", percent(total), value(total)},
                       line == 0 ? "[no line]" : file + ":" + std::to_string(line),
                       line == 0 ? Style::dim : Style::plain,
                       "  "});
        }
        return sorted.empty() ? "" : table.text(terminal_) + more(report_.lines.left_out, "more");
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
        const bool is_of_cpu = !report_.has_calls && !analysis::is_charged_to_sites(selection_.metric);
        const bool is_of_wall = selection_.metric == Metric::wall;
        Cells titles = headings({"Total", ""});
        if (is_of_cpu) titles.insert(titles.end(), {"User", "Kernel", "Samples"});
        if (is_of_wall) titles.insert(titles.end(), {"Running", "Blocked"});
        titles.insert(titles.end(), {"PID", "TID"});
        Table table(titles, "Thread");
        for (const analysis::BusyThread& busy : report_.threads.items) {
            const profile::Thread& thread = profile_.threads[busy.thread];
            Cells cells = row({percent(busy.total), value(busy.total)}, busy.calls);
            if (is_of_wall)
                cells.insert(cells.end(), {time_text(busy.total - busy.blocked_ns), time_text(busy.blocked_ns)});
            if (is_of_cpu) {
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

std::string findings_text(const std::vector<analysis::Finding>& findings, const Terminal& terminal) {
    std::string text;
    for (const analysis::Finding& finding : findings) {
        // The command is not wrapped, so that it can be copied.
        text += terminal.paint(Style::yellow, harmless(finding.title)) + "\n" +
                paragraph(terminal, finding.text, "  ") + "  " +
                terminal.paint(Style::dim, shell_command(finding.command)) + "\n";
    }
    return text;
}

std::string report_text(const Selection& selection, const Report& report, const Terminal& terminal, Hints hints) {
    return ReportText(selection, report, terminal, hints).whole();
}

}  // namespace clrscope::cli
