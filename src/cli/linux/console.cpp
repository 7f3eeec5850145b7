// Linux's terminals, and the quoting of its shells.
#include "cli/console.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cwchar>

#include "cli/terminal.h"

namespace clrscope::cli {
namespace {

std::FILE* file_of(Stream stream) { return stream == Stream::output ? stdout : stderr; }

}  // namespace

std::vector<std::string> arguments_after_program(int count, char** arguments) {
    return {arguments + std::min(count, 1), arguments + count};
}

// A closed pipe must not end a recording. Unlike SIG_IGN, a handler is not inherited by a launched program.
void prepare_streams() {
    if (std::signal(SIGPIPE, [](int) {}) == SIG_IGN) std::signal(SIGPIPE, SIG_IGN);
}

size_t width_of(Stream stream) {
    if (isatty(fileno(file_of(stream))) == 0) return 0;
    winsize size{};
    ioctl(fileno(file_of(stream)), TIOCGWINSZ, &size);
    return size.ws_col != 0 ? size.ws_col : size_t{80};
}

bool write_to(Stream stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), file_of(stream)) == text.size() &&
           std::fflush(file_of(stream)) == 0;
}

bool has_reader_gone() {
    pollfd output{STDOUT_FILENO, 0, 0};
    return poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
}

Character decode_character(std::string_view text) {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t previous = uselocale(utf8);
    std::mbstate_t state{};
    wchar_t code = 0;
    const size_t bytes = std::mbrtowc(&code, std::to_address(text.begin()), text.size(), &state);
    const int columns = wcwidth(code);
    uselocale(previous);
    if (bytes == 0 || bytes > text.size()) return {};
    return {bytes, static_cast<char32_t>(code), columns};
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

std::string shell_export(const std::string& name, const std::string& value) {
    return "export " + name + "=" + shell_quoted(value);
}

}  // namespace clrscope::cli
