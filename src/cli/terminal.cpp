// Standard output and error: their width and colour, and text that is safe to show on them.
#include "cli/terminal.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <cwchar>

namespace clrscope::cli {
namespace {

struct Character {
    size_t bytes = 1;
    int columns = -1;  // negative if it must not reach a terminal
};

Character first_character(std::string_view text) {
    if (text[0] >= ' ' && text[0] <= '~') return {1, 1};
    // Names are UTF-8 whatever the user's locale is.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t previous = uselocale(utf8);
    std::mbstate_t state{};
    wchar_t code = 0;
    const size_t bytes = std::mbrtowc(&code, std::to_address(text.begin()), text.size(), &state);
    const int columns = wcwidth(code);
    uselocale(previous);
    if (bytes == 0 || bytes > text.size()) return {};
    const bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return {bytes, reorders_text ? -1 : columns};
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

Terminal terminal_on(int descriptor) {
    if (isatty(descriptor) == 0) return {};
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string_view(value != nullptr ? value : "");
    };
    winsize size{};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return {size.ws_col != 0 ? size.ws_col : size_t{80}, variable("NO_COLOR").empty() && variable("TERM") != "dumb"};
}

}  // namespace

Terminal Terminal::of_output() { return terminal_on(STDOUT_FILENO); }
Terminal Terminal::of_messages() { return terminal_on(STDERR_FILENO); }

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

std::string shell_quoted(std::string_view word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
    // Only $'...' can spell a control character without holding one.
    const bool needs_escapes = harmless(word) != word;
    std::string inside;
    for (const char byte : word) {
        if (byte == '\'' || (needs_escapes && byte == '\\')) {
            inside += needs_escapes ? std::string{'\\', byte} : "'\\''";
        } else {
            inside += byte;
        }
    }
    return fmt::format("{}'{}'", needs_escapes ? "$" : "", harmless(inside));
}

std::string shell_command(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_quoted(word);
    return line;
}

Expected<> write_output(std::string_view text) {
    if (text.empty()) return {};
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return {};
    const int error = errno;
    if (error == EPIPE) return {};
    return fail("cannot write to standard output: " + system_reason(error),
                error == ENOSPC || error == EDQUOT ? "Free some space, or send the output to another disk."
                                                   : "Send the output to a file that you can write.");
}

bool has_reader_gone() {
    pollfd output{STDOUT_FILENO, 0, 0};
    return poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
}

void write_message(std::string_view text) {
    if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stderr);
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
