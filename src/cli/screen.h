// The whole terminal, for as long as this lives.
#pragma once

#include <termios.h>

#include <cstdio>
#include <memory>
#include <optional>

#include "cli/top_view.h"

struct screen;

namespace clrscope::cli {

// Puts the terminal's modes back when it goes. At its exit, a .NET program restores those that it found, which may be
// the screen's.
class TerminalModes {
public:
    TerminalModes();
    TerminalModes(const TerminalModes&) = delete;
    ~TerminalModes();

private:
    termios modes_{};
    bool is_terminal_;
};

class Screen {
public:
    // Null unless standard output is a terminal that can be drawn on.
    static std::unique_ptr<Screen> open();

    Screen(std::FILE* keyboard, screen* curses) : keyboard_(keyboard), curses_(curses) {}
    Screen(const Screen&) = delete;
    ~Screen();

    int keyboard() const { return fileno(keyboard_); }
    // As TopView knows them. It does not wait.
    std::optional<int> take_key();
    // `afresh` also paints over what others have written.
    void draw(const TopView& view, bool afresh);

private:
    std::FILE* keyboard_;
    screen* curses_;
};

}  // namespace clrscope::cli
