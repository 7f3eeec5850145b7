// Keeps `top`'s view current while a session records: on the screen, or as snapshots in a pipe.
#include "cli/live_top.h"

#include <filesystem>

#include "base/path.h"
#include "cli/notes.h"

namespace clrscope::cli {
namespace {

// A little under two of the session's steps.
constexpr uint64_t refresh_interval_ns = 950'000'000;

}  // namespace

Expected<> LiveTop::run(target::Session& session, target::Launch* launch) {
    std::unique_ptr<Screen> screen = Screen::open();
    if (screen) {
        session.wake_for(screen->keyboard());
        screen->draw(view_, true);
    }
    auto ran =
        session.run(launch, [&](const target::Progress&) { return screen ? update(*screen) : print_snapshot(); });
    const bool had_screen = std::exchange(screen, nullptr) != nullptr;
    if (session.agent_count() == 0) return ran;
    // What ended the session may have come before the first snapshot.
    refreshed_ns_ = 0;
    if (had_screen && refresh()) write_message(view_.plain_text());
    if (!had_screen && printed_) print_snapshot();
    write_message(notes_text(recording_notes(profile_.since(0)), Terminal::of_messages()));
    for (const std::string& path : saved_) write_message("Saved " + shell_quoted(path) + "\n");
    return ran ? printed_ : ran;
}

bool LiveTop::update(Screen& screen) {
    while (const std::optional<int> key = screen.take_key()) {
        const TopView::Wish wish = view_.press(*key);
        if (wish == TopView::Wish::quit) return false;
        if (wish == TopView::Wish::save) view_.tell(save());
    }
    const bool is_new = refresh();
    screen.draw(view_, is_new && options_.is_launch);
    return true;
}

bool LiveTop::print_snapshot() {
    if (refresh()) printed_ = write_output(view_.plain_text());
    return printed_ && !has_reader_gone();
}

bool LiveTop::refresh() {
    const uint64_t now = monotonic_ns();
    if (now - refreshed_ns_ < refresh_interval_ns) return false;
    refreshed_ns_ = now;
    // Samples arrive late, so the window ends at the latest that has.
    const uint64_t end = std::max(profile_.latest_unix_ns(), options_.window_ns);
    const profile::Profile& recent = profile_.since(end - options_.window_ns);
    view_.show(TopSnapshot::of(
        recent,
        recent.processes.empty() ? 0 : std::min(options_.window_ns, end - std::min(end, recent.start_unix_ns()))));
    return true;
}

std::string LiveTop::save() {
    const std::string path =
        channel::expand_output_pattern(channel::default_output_pattern, options_.program, options_.pid);
    const auto bytes = read_file(options_.recording);
    if (bytes && bytes->empty()) return "There is nothing to save yet.";
    std::error_code ignored;
    if (std::filesystem::exists(path_of(path), ignored)) return path + " is there already.";
    const auto written = bytes.and_then([&](const std::string& all) { return write_file(path, all); });
    if (!written) return written.error().cause;
    return "Saved " + saved_.emplace_back(path);
}

}  // namespace clrscope::cli
