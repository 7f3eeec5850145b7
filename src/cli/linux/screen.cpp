// The whole terminal, for as long as this lives.
#include "cli/screen.h"

// Its macros have names such as `move` and `erase`.
#define NCURSES_NOMACROS
#include <curses.h>
#include <termios.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>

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

class CursesScreen final : public Screen {
public:
    CursesScreen(std::FILE* keyboard, SCREEN* curses) : keyboard_(keyboard), curses_(curses) {}
    CursesScreen(const CursesScreen&) = delete;
    ~CursesScreen() override;

    int keyboard() const override { return fileno(keyboard_); }
    std::optional<int> take_key() override;
    void draw(const TopView& view, bool afresh) override;

private:
    std::FILE* keyboard_;
    SCREEN* curses_;
};

}  // namespace

std::shared_ptr<void> keep_terminal_modes() {
    termios modes{};
    if (tcgetattr(STDOUT_FILENO, &modes) != 0) return nullptr;
    return {nullptr, [modes](void*) { tcsetattr(STDOUT_FILENO, TCSANOW, &modes); }};
}

std::unique_ptr<Screen> Screen::open() {
    if (isatty(STDOUT_FILENO) == 0) return nullptr;
    // Standard input may be a launched program's.
    std::FILE* const keyboard = std::fopen("/dev/tty", "re");
    if (!keyboard) return nullptr;
    std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): the tool has one thread
    SCREEN* const curses = newterm(nullptr, stdout, keyboard);
    if (!curses) return std::fclose(keyboard), nullptr;
    auto opened = std::make_unique<CursesScreen>(keyboard, curses);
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

CursesScreen::~CursesScreen() {
    on_deadly_signals(SIG_DFL);
    endwin();
    delscreen(curses_);
    std::fclose(keyboard_);
}

std::optional<int> CursesScreen::take_key() {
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

void CursesScreen::draw(const TopView& view, bool afresh) {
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
