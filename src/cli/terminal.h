// Standard output and error: their width and colour, and text that is safe to show on them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "cli/console.h"

namespace clrscope::cli {

enum class Style { plain, bold, dim, red, yellow, cyan };

constexpr std::string_view erase_line = "\r\x1b[K";

// The defaults describe a pipe or a file.
struct Terminal {
    size_t width = 0;  // in columns; 0 is no limit
    bool colour = false;

    static Terminal of_output();
    static Terminal of_messages();

    bool is_interactive() const { return width != 0; }
    std::string paint(Style style, std::string_view text) const;
};

// Writes control characters, direction overrides and bytes that are not UTF-8 as \xNN.
std::string harmless(std::string_view text);

// These two take harmless text.
size_t columns_of(std::string_view text);
// Replaces the middle with an ellipsis, keeping twice as much of the end as of the start.
std::string shortened(std::string_view text, size_t columns);

// As a shell would need it typed. The result is harmless.
std::string shell_command(const std::vector<std::string>& words);

// To standard output. A reader that has gone, as in `| head`, is no failure; a full disk is.
Expected<> write_output(std::string_view text);
// To standard error, where a failure has nowhere to be told.
void write_message(std::string_view text);
// `error: CAUSE`, then the cure, indented.
void print_failure(const Failure& failure);

}  // namespace clrscope::cli
