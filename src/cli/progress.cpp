// What `record` shows on standard error while it works.
#include "cli/progress.h"

#include <fmt/format.h>

#include "cli/layout.h"
#include "cli/metric_words.h"
#include "cli/quantities.h"

namespace clrscope::cli {

ProgressLine::ProgressLine(const std::string& subject, const channel::Settings& settings, bool is_launch)
    : duration_ns_(settings.duration_ns),
      counted_(settings.trace                              ? "call"
               : settings.events == recording::Events::cpu ? "sample"
                                                           : "event"),
      is_live_(terminal_.is_interactive() && !(is_launch && Terminal::of_output().is_interactive())) {
    const std::string from = settings.delay_ns == 0 ? "" : ", starting in " + time_text(settings.delay_ns) + ",";
    const std::string until = duration_ns_ == 0 ? "until it exits" : "for " + time_text(duration_ns_);
    const bool is_usual = settings.events == recording::Events::cpu;
    const std::string verb = settings.trace ? "Tracing"
                             : is_usual     ? "Recording"
                                            : "Recording " + events_text(settings.events) + " of";
    write_message(paragraph(
        terminal_, fmt::format("{} {}{} {}. Ctrl-C ends the recording and keeps it.", verb, subject, from, until)));
}

ProgressLine::~ProgressLine() {
    if (is_shown_) write_message(erase_line);
}

void ProgressLine::update(const target::Progress& progress, const std::string& written) {
    if (!is_live_) return;
    const double seconds = std::chrono::duration<double>(progress.recorded).count();
    const std::string of = duration_ns_ == 0 ? "" : " of " + time_text(duration_ns_);
    const std::string text =
        seconds < 0 ? fmt::format("  starting in {:.0f} s", -seconds)
                    : fmt::format("  {:.0f} s{}, {}, {}", seconds, of, count_text(progress.samples, counted_), written);
    write_message(std::string(erase_line) + terminal_.paint(Style::dim, shortened(text, terminal_.width - 1)));
    is_shown_ = true;
}

void tell_news(const std::string& text) {
    const Terminal terminal = Terminal::of_messages();
    write_message(std::string(terminal.is_interactive() ? erase_line : "") + paragraph(terminal, text));
}

void tell_failure(const Failure& failure) {
    if (Terminal::of_messages().is_interactive()) write_message(erase_line);
    print_failure(failure);
}

}  // namespace clrscope::cli
