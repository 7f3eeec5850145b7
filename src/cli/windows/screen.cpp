// On Windows `top` prints snapshots, and leaves the console's modes alone.
#include "cli/screen.h"

namespace clrscope::cli {

std::shared_ptr<void> keep_terminal_modes() { return nullptr; }
std::unique_ptr<Screen> Screen::open() { return nullptr; }

}  // namespace clrscope::cli
