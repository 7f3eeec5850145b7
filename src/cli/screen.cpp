// The whole terminal, for as long as this lives.
#include "cli/screen.h"

// Its macros have names such as `move` and `erase`.
#define NCURSES_NOMACROS
#include <curses.h>
#include <unistd.h>

#include <clocale>
#include <csignal>

namespace clrscope::cli {
namespace {

// target::Signals makes the usual ones end the session. These would end the process.
constexpr std::array deadly_signals{SIGSEGV, SIGBUS,  SIGABRT, SIGFPE,  SIGILL,  SIGALRM,
                                    SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGTRAP, SIGSYS};

void restore_and_die(int signal) {
    endwin();
    std::raise(signal);
}

void on_deadly_signals(void (*handler)(int)) {
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND;
    for (const int signal : deadly_signals) sigaction(signal, &action, nullptr);
}

}  // namespace

TerminalModes::TerminalModes() : is_terminal_(tcgetattr(STDOUT_FILENO, &modes_) == 0) {}

TerminalModes::~TerminalModes() {
    if (is_terminal_) tcsetattr(STDOUT_FILENO, TCSANOW, &modes_);
}

std::unique_ptr<Screen> Screen::open() {
    if (isatty(STDOUT_FILENO) == 0) return nullptr;
    // Standard input may be a launched program's.
    std::FILE* const keyboard = std::fopen("/dev/tty", "re");
    if (!keyboard) return nullptr;
    std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): the tool has one thread
    SCREEN* const curses = newterm(nullptr, stdout, keyboard);
    if (!curses) return std::fclose(keyboard), nullptr;
    auto opened = std::make_unique<Screen>(keyboard, curses);
    if (!tigetstr("cup")) return nullptr;

    on_deadly_signals(restore_and_die);
    cbreak();
    noecho();
    curs_set(0);
    set_escdelay(25);
    keypad(stdscr, true);
    nodelay(stdscr, true);
    return opened;
}

Screen::~Screen() {
    on_deadly_signals(SIG_DFL);
    endwin();
    delscreen(curses_);
    std::fclose(keyboard_);
}

std::optional<int> Screen::take_key() {
    switch (const int key = wgetch(stdscr)) {
        case ERR: return std::nullopt;
        case KEY_UP: return TopView::up;
        case KEY_DOWN: return TopView::down;
        case KEY_RIGHT:
        case KEY_ENTER: return TopView::enter;
        case KEY_LEFT: return TopView::escape;
        case '\b':
        case KEY_BACKSPACE: return TopView::erase;
        default: return key < KEY_MIN ? key : 0;
    }
}

void Screen::draw(const TopView& view, bool afresh) {
    // A character in the last column would wrap.
    const TopFrame frame = view.frame(std::max(COLS - 1, 1), LINES);
    werase(stdscr);
    clearok(stdscr, afresh);
    for (size_t line = 0; line < frame.lines.size(); ++line) {
        const bool is_bold = line == 0 || line == frame.headings;
        wattrset(stdscr, static_cast<int>(line == frame.selected ? A_REVERSE : is_bold ? A_BOLD : A_NORMAL));
        mvwaddstr(stdscr, static_cast<int>(line), 0, frame.lines[line].c_str());
    }
    wrefresh(stdscr);
}

}  // namespace clrscope::cli
