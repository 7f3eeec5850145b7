// Shows on a terminal how far the reading of large files has come.
#pragma once

#include <string>
#include <vector>

#include "cli/terminal.h"

namespace clrscope::cli {

class LoadingBar {
public:
    explicit LoadingBar(const std::vector<std::string>& paths);
    LoadingBar(const LoadingBar&) = delete;
    ~LoadingBar();

    void advance(size_t bytes);

private:
    const Terminal terminal_ = Terminal::of_messages();
    uint64_t total_bytes_ = 0;
    uint64_t read_bytes_ = 0;
    uint64_t draw_at_ns_;
    bool is_shown_ = false;
};

}  // namespace clrscope::cli
