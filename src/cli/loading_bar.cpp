// Shows on a terminal how far the reading of large files has come.
#include "cli/loading_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/duration.h"
#include "base/path.h"

namespace clrscope::cli {
namespace {

// A file that is read sooner gets no bar.
constexpr uint64_t bar_interval_ns = 100'000'000;

}  // namespace

LoadingBar::LoadingBar(const std::vector<std::string>& paths) : draw_at_ns_(monotonic_ns() + bar_interval_ns) {
    for (const std::string& path : paths) {
        std::error_code has_no_size;
        const uint64_t size = std::filesystem::file_size(path_of(path), has_no_size);
        total_bytes_ += has_no_size ? 0 : size;
    }
}

LoadingBar::~LoadingBar() {
    if (is_shown_) write_message(erase_line);
}

void LoadingBar::advance(size_t bytes) {
    read_bytes_ = std::min(read_bytes_ + bytes, total_bytes_);
    if (!terminal_.is_interactive() || total_bytes_ == 0 || monotonic_ns() < draw_at_ns_) return;
    draw_at_ns_ = monotonic_ns() + bar_interval_ns;
    constexpr size_t cells = 30;
    const std::string bar = fmt::format("Reading [{:<{}}] {}%", std::string(read_bytes_ * cells / total_bytes_, '#'),
                                        cells, read_bytes_ * 100 / total_bytes_);
    write_message(std::string(erase_line) + shortened(bar, terminal_.width - 1));
    is_shown_ = true;
}

}  // namespace clrscope::cli
