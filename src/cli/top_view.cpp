// What `top` shows, and what its keys do. It knows no terminal.
#include "cli/top_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/neighbours.h"
#include "analysis/timeline.h"
#include "base/process.h"
#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

bool holds_in_any_case(std::string_view name, std::string_view part) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return part.empty() || !std::ranges::search(name, part, {}, lower, lower).empty();
}

}  // namespace

TopSnapshot TopSnapshot::of(const profile::Profile& profile, uint64_t span_ns) {
    TopSnapshot snapshot{span_ns, analysis::call_tree(profile, profile::Metric::cpu)};
    for (const analysis::BusyThread& busy : analysis::busy_threads(profile, profile::Metric::cpu)) {
        snapshot.threads.emplace_back(analysis::label_of_thread(profile, busy.thread), busy.tally);
    }
    return snapshot;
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
        case 't': shows_threads_ = !shows_threads_; break;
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
    if (shows_threads_ || shown.rows.empty()) return;
    opened_.push_back(shown.rows[selected_in(shown)].name);
    selected_.clear();
}

void TopView::go_back() {
    if (std::exchange(shows_threads_, false)) return;
    if (opened_.empty()) return filter_.clear();
    selected_ = opened_.back();
    opened_.pop_back();
}

TopView::Rows TopView::method_rows() const {
    const analysis::CallTree& tree = snapshot_.tree;
    const bool is_by_self = order_ == analysis::Order::self;
    Rows rows{{is_by_self ? "*Self" : "Self", "", is_by_self ? "Total" : "*Total", ""}, "Method"};
    for (const auto& [entry, self, total, calls] : analysis::hot_methods(tree, order_)) {
        const std::string& name = tree.entries[entry].name;
        if (!holds_in_any_case(name, filter_)) continue;
        rows.rows.push_back(
            {{percent_text(self, tree.total), time_text(self), percent_text(total, tree.total), time_text(total)},
             name});
    }
    return rows;
}

TopView::Rows TopView::caller_rows() const {
    analysis::CallTree tree = snapshot_.tree;
    for (analysis::Entry& entry : tree.entries) entry.is_target = entry.name == opened_.back();
    Rows rows{{"Share", ""}, "Callers of " + opened_.back()};
    for (const auto& [method, callers] : analysis::neighbourhoods(tree, analysis::Direction::callers)) {
        for (const analysis::Neighbour& caller : callers) {
            rows.rows.push_back(
                {{percent_text(caller.total, method.total), time_text(caller.total)}, tree.entries[caller.entry].name});
        }
    }
    return rows;
}

TopView::Rows TopView::thread_rows() const {
    Rows rows{{"CPU", "User", "Kernel"}, "Thread"};
    for (const auto& [name, tally] : snapshot_.threads) {
        rows.rows.push_back(
            {{percent_text(tally.cpu_ns(), snapshot_.span_ns), time_text(tally.user_ns), time_text(tally.kernel_ns)},
             name});
    }
    return rows;
}

TopView::Rows TopView::shown_rows() const {
    if (shows_threads_) return thread_rows();
    return opened_.empty() ? method_rows() : caller_rows();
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

std::string TopView::title() const {
    const std::string use = fmt::format("{} CPU in the last {}", percent_text(snapshot_.tree.total, snapshot_.span_ns),
                                        time_text(snapshot_.span_ns));
    return harmless(subject_) + ": " + (snapshot_.span_ns == 0 ? "starting" : use) + (is_paused_ ? ", paused" : "") +
           (filter_.empty() ? "" : ", filter " + harmless(filter_));
}

std::string TopView::last_line() const {
    if (!message_.empty()) return harmless(message_);
    if (is_typing_) return "Filter: " + harmless(filter_) + "_";
    return "Enter callers  Esc back  / filter  o sort  t threads  p pause  s save  q quit";
}

TopFrame TopView::frame(size_t width, size_t height) const {
    constexpr size_t other_lines = 4;
    const Rows shown = shown_rows();
    const size_t room = std::max(height, other_lines + 1) - other_lines, selected = selected_in(shown);
    const size_t first = std::max(selected + 1, room) - room;
    TopFrame frame{{shortened(title(), width), ""}, 2};
    for (const std::string& line : split(shown.text(first, room, width), '\n'))
        frame.lines.push_back(shortened(line, width));
    frame.lines.resize(room + other_lines - 1);
    frame.lines.push_back(shortened(last_line(), width));
    if (!shown.rows.empty()) frame.selected = frame.headings + 1 + selected - first;
    return frame;
}

std::string TopView::plain_text() const {
    constexpr size_t most_methods = 15, most_threads = 5;
    Rows methods = method_rows();
    methods.headings[0] = "Self";
    return title() + "\n" + methods.text(0, most_methods, 0) + thread_rows().text(0, most_threads, 0) + "\n";
}

}  // namespace clrscope::cli
