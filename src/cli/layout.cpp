// Tables and paragraphs that fit a terminal. All text is made harmless here.
#include "cli/layout.h"

#include <algorithm>
#include <numeric>

namespace clrscope::cli {
namespace {

constexpr size_t column_gap = 2;
constexpr size_t narrowest_name = 12;

// What follows a row's name, when the two have `room` together.
std::string fitted_ending(const Table::Row& row, size_t room) {
    std::string place = harmless(row.place);
    if (columns_of(place) + 2 * narrowest_name > room) return {};
    const size_t taken = columns_of(place) + columns_of(harmless(without_parameters(row.name)) + "(…)");
    return taken + narrowest_name > room ? place : place + shortened(harmless(row.detail), room - taken);
}

}  // namespace

Table::Table(std::vector<std::string> figure_headings, std::string name_heading)
    : rows_{{std::move(figure_headings), std::move(name_heading), Style::bold}} {}

std::string Table::text(const Terminal& terminal) const {
    std::vector<size_t> widths(rows_[0].figures.size());
    for (const Row& row : rows_) {
        for (size_t i = 0; i < widths.size(); ++i)
            widths[i] = std::max(widths[i], columns_of(harmless(row.figures[i])));
    }
    const auto least_width = [&] {
        return std::accumulate(widths.begin(), widths.end(), widths.size() * column_gap + narrowest_name);
    };
    while (terminal.is_interactive() && widths.size() > 1 && least_width() > terminal.width) widths.pop_back();
    std::string text;
    for (const Row& row : rows_) {
        std::string figures;
        for (size_t i = 0; i < widths.size(); ++i) {
            const std::string figure = harmless(row.figures[i]);
            figures.append(widths[i] - columns_of(figure), ' ').append(figure).append(column_gap, ' ');
        }
        std::string name = harmless(row.name), after = harmless(row.place + row.detail);
        if (terminal.is_interactive()) {
            const size_t taken = columns_of(figures) + columns_of(row.lead);
            const size_t room = std::max(terminal.width, taken + narrowest_name) - taken;
            after = fitted_ending(row, room);
            name = fitted_name(name, room - columns_of(after));
        }
        text += terminal.paint(&row == rows_.data() ? Style::bold : Style::plain, figures);
        text += terminal.paint(Style::dim, row.lead) + terminal.paint(row.style, name) +
                terminal.paint(Style::dim, after) + "\n";
    }
    return text;
}

std::string without_parameters(const std::string& managed_name) {
    return managed_name.substr(0, managed_name.find('(', 1));
}

std::string fitted_name(const std::string& name, size_t columns) {
    if (columns_of(name) <= columns) return name;
    // From the right, because C++ has `(anonymous namespace)::` and `operator()` before a function's parameters.
    const size_t close = name.rfind(')');
    if (close == std::string::npos || name.find("::", close) != std::string::npos) return shortened(name, columns);
    size_t open = close;
    for (size_t depth = 1; depth != 0 && open != 0;) {
        --open;
        if (name[open] == ')') ++depth;
        if (name[open] == '(') --depth;
    }
    const bool has_parameters = name[open] == '(' && close - open > 2;
    return shortened(has_parameters ? name.substr(0, open + 1) + "…" + name.substr(close) : name, columns);
}

std::string paragraph(const Terminal& terminal, std::string_view text, std::string_view label, Style label_style) {
    const std::string safe = harmless(text);
    std::string lines = terminal.paint(label_style, label);
    if (!terminal.is_interactive()) return lines + safe + "\n";
    size_t column = label.size();
    for (size_t start = 0; start < safe.size();) {
        const size_t end = std::min(safe.find(' ', start), safe.size());
        const std::string_view word = std::string_view(safe).substr(start, end - start);
        if (start != 0 && column + 1 + columns_of(word) > terminal.width) {
            lines.append("\n").append(label.size(), ' ');
            column = label.size();
        } else if (start != 0) {
            lines += ' ';
            ++column;
        }
        lines += word;
        column += columns_of(word);
        start = end + 1;
    }
    return lines + "\n";
}

}  // namespace clrscope::cli
