// The whole terminal, for as long as this lives.
#pragma once

#include <memory>
#include <optional>

#include "cli/top_view.h"

namespace clrscope::cli {

// Puts the terminal's modes back when it goes. At its exit, a .NET program restores those that it found, which may be
// the screen's.
std::shared_ptr<void> keep_terminal_modes();

class Screen {
public:
    // Null unless standard output is a terminal that can be drawn on.
    static std::unique_ptr<Screen> open();
    virtual ~Screen() = default;

    virtual int keyboard() const = 0;
    // As TopView knows them. It does not wait.
    virtual std::optional<int> take_key() = 0;
    // `afresh` also paints over what others have written.
    virtual void draw(const TopView& view, bool afresh) = 0;
};

}  // namespace clrscope::cli
