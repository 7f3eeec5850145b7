// What `top` shows, and what its keys do. It knows no terminal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/hot_methods.h"
#include "analysis/sites.h"
#include "analysis/threads.h"
#include "cli/layout.h"

namespace clrscope::cli {

struct TopSnapshot {
    struct Part {
        profile::Metric metric = profile::Metric::cpu;
        analysis::CallTree tree;
        std::vector<analysis::TypeShare> types;
        std::vector<std::pair<std::string, analysis::BusyThread>> threads;
    };

    static TopSnapshot of(const profile::Profile& profile, uint64_t span_ns);

    uint64_t span_ns = 0;
    std::vector<Part> parts = std::vector<Part>(1);  // one for each event that is recorded, and never none
};

struct TopFrame {
    std::vector<std::string> lines;
    size_t headings = 0;  // the line of the table's
    std::optional<size_t> selected;
};

class TopView {
public:
    // Any other key is its byte.
    enum Key : int { enter = '\n', escape = 0x1b, erase = 0x7f, up = 0x100, down };
    enum class Wish { none, save, quit };

    explicit TopView(std::string subject) : subject_(std::move(subject)) {}

    void show(TopSnapshot snapshot);
    // Until the next key, in place of the list of keys.
    void tell(std::string message) { message_ = std::move(message); }
    Wish press(int key);

    TopFrame frame(size_t width, size_t height) const;
    // For a pipe: the hottest methods and threads, for each metric.
    std::string plain_text() const;

private:
    struct Rows {
        std::vector<std::string> headings;
        std::string name_heading;
        std::vector<Table::Row> rows;

        std::string text(size_t first, size_t count, size_t width) const;
    };

    using Part = TopSnapshot::Part;
    enum class List { methods, threads, types };

    const Part& shown_part() const;
    Rows method_rows(const Part& part) const;
    Rows type_rows(const Part& part) const;
    Rows caller_rows() const;
    Rows thread_rows(const Part& part) const;
    Rows shown_rows() const;
    size_t selected_in(const Rows& rows) const;
    std::string title(const Part& part) const;
    std::string last_line() const;
    void type(int key);
    void move(int key);
    void open_selected();
    void go_back();
    void toggle(List list);
    void show_next_metric();

    std::string subject_;
    TopSnapshot snapshot_;
    analysis::Order order_ = analysis::Order::self;
    std::string filter_;
    std::string message_;
    std::string selected_;                           // by name, as rows change places
    std::vector<std::string> opened_;                // the last one's callers are shown
    profile::Metric metric_ = profile::Metric::cpu;  // the first stands in for one that is not recorded
    List list_ = List::methods;
    bool is_typing_ = false;
    bool is_paused_ = false;
};

}  // namespace clrscope::cli
