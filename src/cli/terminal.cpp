// Standard output and error: their width and colour, and text that is safe to show on them.
#include "cli/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/process.h"
#include "base/system_file.h"

namespace clrscope::cli {
namespace {

Character first_character(std::string_view text) {
    if (text[0] >= ' ' && text[0] <= '~') return {1, static_cast<char32_t>(text[0]), 1};
    Character first = decode_character(text);
    const bool reorders_text =
        (first.code >= 0x202a && first.code <= 0x202e) || (first.code >= 0x2066 && first.code <= 0x2069);
    if (reorders_text) first.columns = -1;
    return first;
}

// The size in bytes of the longest start of `text` that fits in `columns`.
size_t fitting_bytes(std::string_view text, size_t columns) {
    size_t end = 0;
    while (end < text.size()) {
        const Character next = first_character(text.substr(end));
        const size_t needed = std::max(next.columns, 0);
        if (needed > columns) break;
        columns -= needed;
        end += next.bytes;
    }
    return end;
}

Terminal terminal_on(Stream stream) {
    const size_t width = width_of(stream);
    return {width, width != 0 && environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb"};
}

}  // namespace

Terminal Terminal::of_output() { return terminal_on(Stream::output); }
Terminal Terminal::of_messages() { return terminal_on(Stream::messages); }

std::string Terminal::paint(Style style, std::string_view text) const {
    constexpr std::array<std::string_view, 6> codes{"", "1", "2", "1;31", "33", "36"};
    if (!colour || style == Style::plain || text.empty()) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<size_t>(style)], text);
}

std::string harmless(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const Character next = first_character(text);
        for (const char byte : text.substr(0, next.bytes)) {
            if (next.columns >= 0) {
                result += byte;
            } else {
                result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
            }
        }
        text.remove_prefix(next.bytes);
    }
    return result;
}

size_t columns_of(std::string_view text) {
    size_t columns = 0;
    while (!text.empty()) {
        const Character next = first_character(text);
        columns += std::max(next.columns, 0);
        text.remove_prefix(next.bytes);
    }
    return columns;
}

std::string shortened(std::string_view text, size_t columns) {
    const size_t whole = columns_of(text);
    if (whole <= columns) return std::string(text);
    if (columns == 0) return {};
    const std::string_view start = text.substr(0, fitting_bytes(text, (columns - 1) / 3));
    const size_t room_for_end = columns - 1 - columns_of(start);
    std::string_view end = text.substr(fitting_bytes(text, whole - room_for_end));
    if (columns_of(end) > room_for_end) end.remove_prefix(fitting_bytes(end, 2));  // the cut fell in a wide character
    return fmt::format("{}…{}", start, end);
}

std::string shell_command(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_quoted(word);
    return line;
}

Expected<> write_output(std::string_view text) {
    if (text.empty() || write_to(Stream::output, text)) return {};
    const int error = errno;
    if (error == EPIPE) return {};
    return fail("cannot write to standard output: " + system_reason(error),
                means_disk_is_full(error) ? "Free some space, or send the output to another disk."
                                          : "Send the output to a file that you can write.");
}

void write_message(std::string_view text) {
    if (!text.empty()) write_to(Stream::messages, text);
}

void print_failure(const Failure& failure) {
    std::string text = Terminal::of_messages().paint(Style::red, "error:") + " " + harmless(failure.cause) + "\n";
    for (std::string_view cure = failure.cure; !cure.empty();) {
        const size_t end = std::min(cure.find('\n'), cure.size());
        text += "  " + harmless(cure.substr(0, end)) + "\n";
        cure.remove_prefix(std::min(end + 1, cure.size()));
    }
    write_message(text);
}

}  // namespace clrscope::cli
