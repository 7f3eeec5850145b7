// Tables and paragraphs that fit a terminal. All text is made harmless here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/terminal.h"

namespace clrscope::cli {

// The last column is a name, and gives way first on a narrow terminal. The others align to the right, and then go,
// last first.
class Table {
public:
    struct Row {
        std::vector<std::string> figures;
        std::string name;
        Style style = Style::plain;  // of the name
        std::string lead;            // goes before the name, and is never shortened
        std::string place;           // goes after the name, and stays while the name has some room
        std::string detail;          // goes last, and gives way once the name has lost its parameters
    };

    Table(std::vector<std::string> figure_headings, std::string name_heading);

    void add(Row row) { rows_.push_back(std::move(row)); }
    std::string text(const Terminal& terminal) const;

private:
    std::vector<Row> rows_;  // the headings first
};

// "Shop.Cart.Add" for "Shop.Cart.Add(int)".
std::string without_parameters(const std::string& managed_name);
// Drops the parameters first, and then the middle of what is left.
std::string fitted_name(const std::string& name, size_t columns);

// `label`, then `text` wrapped at spaces under its own start, then a line break.
std::string paragraph(const Terminal& terminal, std::string_view text, std::string_view label = {},
                      Style label_style = Style::plain);

}  // namespace clrscope::cli
