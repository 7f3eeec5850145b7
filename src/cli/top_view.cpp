// What `top` shows, and what its keys do. It knows no terminal.
#include "cli/top_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/neighbours.h"
#include "analysis/own_code.h"
#include "analysis/timeline.h"
#include "base/process.h"
#include "cli/metric_words.h"
#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

bool holds_in_any_case(std::string_view name, std::string_view part) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return part.empty() || !std::ranges::search(name, part, {}, lower, lower).empty();
}

}  // namespace

TopSnapshot TopSnapshot::of(const profile::Profile& profile, uint64_t span_ns) {
    TopSnapshot snapshot{span_ns};
    const std::vector<profile::Metric> metrics = main_metrics(profile.metrics());
    snapshot.parts.resize(std::max<size_t>(metrics.size(), 1));
    for (size_t i = 0; i < metrics.size(); ++i) {
        const profile::Metric metric = metrics[i];
        Part& part = snapshot.parts[i] = {
            metric, analysis::call_tree(profile, metric, {.leaf = analysis::leaf_for_lists(metric)})};
        if (analysis::has_type_leaves(metric)) part.types = analysis::types_of(analysis::sites_of(profile, metric));
        for (const analysis::BusyThread& busy : analysis::busy_threads(profile, metric))
            part.threads.emplace_back(analysis::label_of_thread(profile, busy.thread), busy);
    }
    return snapshot;
}

const TopSnapshot::Part& TopView::shown_part() const {
    const auto found = std::ranges::find(snapshot_.parts, metric_, &Part::metric);
    return found == snapshot_.parts.end() ? snapshot_.parts.front() : *found;
}

void TopView::show(TopSnapshot snapshot) {
    if (!is_paused_) snapshot_ = std::move(snapshot);
}

TopView::Wish TopView::press(int key) {
    message_.clear();
    if (is_typing_) return type(key), Wish::none;
    switch (key) {
        case 'q': return Wish::quit;
        case 's': return Wish::save;
        case '/': is_typing_ = true; break;
        case ' ':
        case 'p': is_paused_ = !is_paused_; break;
        case 'o': order_ = order_ == analysis::Order::self ? analysis::Order::total : analysis::Order::self; break;
        case 't': toggle(List::threads); break;
        case 'y': toggle(List::types); break;
        case '\t':
        case 'm': show_next_metric(); break;
        case 'k':
        case up: move(up); break;
        case 'j':
        case down: move(down); break;
        case 'c':
        case enter: open_selected(); break;
        case erase:
        case escape: go_back(); break;
        default: break;
    }
    return Wish::none;
}

void TopView::type(int key) {
    is_typing_ = key != enter && key != escape;
    if (key == escape) filter_.clear();
    if (key >= ' ' && key < up && key != erase) filter_ += static_cast<char>(key);
    // All the bytes of the last character.
    for (bool is_inside = key == erase; is_inside && !filter_.empty(); filter_.pop_back()) {
        is_inside = (static_cast<uint8_t>(filter_.back()) & 0xc0) == 0x80;
    }
}

void TopView::move(int key) {
    const Rows shown = shown_rows();
    if (shown.rows.empty()) return;
    const size_t now = selected_in(shown);
    selected_ = shown.rows[key == up ? std::max<size_t>(now, 1) - 1 : std::min(now + 1, shown.rows.size() - 1)].name;
}

void TopView::open_selected() {
    const Rows shown = shown_rows();
    if (list_ != List::methods || shown.rows.empty()) return;
    opened_.push_back(shown.rows[selected_in(shown)].name);
    selected_.clear();
}

void TopView::go_back() {
    if (std::exchange(list_, List::methods) != List::methods) return;
    if (opened_.empty()) return filter_.clear();
    selected_ = opened_.back();
    opened_.pop_back();
}

void TopView::toggle(List list) {
    if (list == List::types && !analysis::has_type_leaves(shown_part().metric))
        return tell("Only alloc, heap and exception have types.");
    list_ = list_ == list ? List::methods : list;
}

void TopView::show_next_metric() {
    if (snapshot_.parts.size() == 1) return tell("Nothing else is recorded. Start top with -e all.");
    const Part& shown = shown_part();
    metric_ = (&shown == &snapshot_.parts.back() ? snapshot_.parts.front() : *std::next(&shown)).metric;
    if (list_ == List::types && !analysis::has_type_leaves(metric_)) list_ = List::methods;
    opened_.clear();
    selected_.clear();
}

TopView::Rows TopView::method_rows(const Part& part) const {
    const analysis::CallTree& tree = part.tree;
    const profile::Unit unit = unit_of(part.metric);
    const bool is_by_self = order_ == analysis::Order::self;
    Rows rows{{is_by_self ? "*Self" : "Self", "", is_by_self ? "Total" : "*Total", ""}, "Method"};
    for (const auto& [entry, self, total, calls] : analysis::hot_methods(tree, order_)) {
        const std::string& name = tree.entries[entry].name;
        if (!holds_in_any_case(name, filter_)) continue;
        rows.rows.push_back({{percent_text(self, tree.total), value_text(self, unit), percent_text(total, tree.total),
                              value_text(total, unit)},
                             name});
    }
    return rows;
}

TopView::Rows TopView::caller_rows() const {
    analysis::CallTree tree = shown_part().tree;
    const profile::Unit unit = unit_of(shown_part().metric);
    for (analysis::Entry& entry : tree.entries) entry.is_target = entry.name == opened_.back();
    Rows rows{{"Share", ""}, "Callers of " + opened_.back()};
    for (const auto& [method, callers] : analysis::neighbourhoods(tree, analysis::Direction::callers)) {
        for (const analysis::Neighbour& caller : callers) {
            rows.rows.push_back({{percent_text(caller.total, method.total), value_text(caller.total, unit)},
                                 tree.entries[caller.entry].name});
        }
    }
    return rows;
}

TopView::Rows TopView::type_rows(const Part& part) const {
    Rows rows{{"", std::string(words_for(part.metric).heading)}, "Type"};
    for (const auto& [name, value] : part.types) {
        if (holds_in_any_case(name, filter_))
            rows.rows.push_back(
                {{percent_text(value, part.tree.total), value_text(value, unit_of(part.metric))}, name});
    }
    return rows;
}

TopView::Rows TopView::thread_rows(const Part& part) const {
    const bool is_of_cpu = part.metric == profile::Metric::cpu;
    Rows rows{{"CPU", "User", "Kernel"}, "Thread"};
    if (!is_of_cpu) rows.headings = {"", std::string(words_for(part.metric).heading)};
    for (const auto& [name, busy] : part.threads) {
        Table::Row& row = rows.rows.emplace_back(Table::Row{
            {percent_text(busy.total, part.tree.total), value_text(busy.total, unit_of(part.metric))}, name});
        if (is_of_cpu)
            row.figures = {percent_text(busy.total, snapshot_.span_ns), time_text(busy.tally.user_ns),
                           time_text(busy.tally.kernel_ns)};
    }
    return rows;
}

TopView::Rows TopView::shown_rows() const {
    if (list_ == List::threads) return thread_rows(shown_part());
    if (list_ == List::types) return type_rows(shown_part());
    return opened_.empty() ? method_rows(shown_part()) : caller_rows();
}

size_t TopView::selected_in(const Rows& rows) const {
    const auto found = std::ranges::find(rows.rows, selected_, &Table::Row::name);
    return found == rows.rows.end() ? 0 : found - rows.rows.begin();
}

std::string TopView::Rows::text(size_t first, size_t count, size_t width) const {
    Table table(headings, name_heading);
    for (size_t row = first; row < std::min(first + count, rows.size()); ++row) table.add(rows[row]);
    return table.text({.width = width});
}

std::string TopView::title(const Part& part) const {
    std::string use = part.metric == profile::Metric::cpu ? percent_text(part.tree.total, snapshot_.span_ns) + " CPU"
                                                          : amount_text(part.tree.total, part.metric);
    use += part.metric == profile::Metric::heap ? " since the start" : " in the last " + time_text(snapshot_.span_ns);
    return harmless(subject_) + ": " + (snapshot_.span_ns == 0 ? "starting" : use) + (is_paused_ ? ", paused" : "") +
           (filter_.empty() ? "" : ", filter " + harmless(filter_));
}

std::string TopView::last_line() const {
    if (!message_.empty()) return harmless(message_);
    if (is_typing_) return "Filter: " + harmless(filter_) + "_";
    const bool has_metrics = snapshot_.parts.size() > 1, has_types = analysis::has_type_leaves(shown_part().metric);
    // It has to fit 80 columns.
    return fmt::format("{}{}{}/ filter  o sort  t threads  p pause  s save  q quit", has_metrics ? "m metric  " : "",
                       has_types ? "y types  " : "",
                       has_metrics && has_types   ? ""
                       : has_metrics || has_types ? "Enter callers  "
                                                  : "Enter callers  Esc back  ");
}

TopFrame TopView::frame(size_t width, size_t height) const {
    constexpr size_t other_lines = 4;
    const Rows shown = shown_rows();
    const size_t room = std::max(height, other_lines + 1) - other_lines, selected = selected_in(shown);
    const size_t first = std::max(selected + 1, room) - room;
    TopFrame frame{{shortened(title(shown_part()), width), ""}, 2};
    for (const std::string& line : split(shown.text(first, room, width), '\n'))
        frame.lines.push_back(shortened(line, width));
    frame.lines.resize(room + other_lines - 1);
    frame.lines.push_back(shortened(last_line(), width));
    if (!shown.rows.empty()) frame.selected = frame.headings + 1 + selected - first;
    return frame;
}

std::string TopView::plain_text() const {
    constexpr size_t most_methods = 15, most_threads = 5;
    std::string text;
    for (const Part& part : snapshot_.parts) {
        Rows methods = method_rows(part);
        methods.headings[0] = "Self";
        text += title(part) + "\n";
        if (part.tree.total == 0 && snapshot_.parts.size() > 1) continue;
        text += methods.text(0, most_methods / std::min<size_t>(snapshot_.parts.size(), 3), 0);
        text += (part.types.empty() ? thread_rows(part) : type_rows(part)).text(0, most_threads, 0);
    }
    return text + "\n";
}

}  // namespace clrscope::cli
