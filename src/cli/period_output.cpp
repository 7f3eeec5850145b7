// Where the periods of a continuous recording go: through the conditions, to a folder and to a server.
#include "cli/period_output.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/path.h"
#include "base/system_file.h"
#include "channel/settings.h"
#include "cli/layout.h"
#include "cli/progress.h"
#include "cli/push_options.h"
#include "cli/quantities.h"

namespace clrscope::cli {

PeriodOutput::~PeriodOutput() {
    pusher_.reset();
    if (has_made_folder_ || !keeps_files_) remove_folder_if_empty(path_of(plan_.folder));
}

Expected<> PeriodOutput::open(const std::string& program) {
    if (plan_.folder.empty()) plan_.folder = channel::expand_output_pattern("{name}-periods", program, 0);
    std::error_code unknown;
    has_made_folder_ = !std::filesystem::exists(path_of(plan_.folder), unknown);
    auto folder = periods::Folder::open(plan_.folder, plan_.most_bytes);
    if (!folder) return fail(folder.error());
    folder_ = std::move(*folder);
    if (!plan_.push) return {};
    return start_pushing(*plan_.push, plan_.folder).map([this](auto pusher) { pusher_ = std::move(pusher); });
}

void PeriodOutput::take(periods::Period period) {
    ++seen_;
    if (pusher_) pusher_->begin();
    for (const periods::Period& each : sieve_.pass(std::move(period))) keep(each);
}

void PeriodOutput::keep(const periods::Period& period) {
    // An earlier run may have filled the disk. If that cannot be mended, the next call says why.
    if (keeps_files_ && kept_ == 0) static_cast<void>(folder_.make_fit(""));
    const auto path = folder_.write(period);
    if (!path) {
        ++lost_;
        last_loss_ = path.error();
        if (lost_in_a_row_++ == 0)
            tell_failure({path.error().cause, path.error().cure + " Until then periods are lost; recording goes on."});
        return;
    }
    if (const uint64_t lost = std::exchange(lost_in_a_row_, 0); lost != 0)
        tell_news("Periods are written again, after " + count_text(lost) + " that could not be.");
    ++kept_;
    if (pusher_) pusher_->push(*path);
    if (!keeps_files_) return remove_file(*path);
    const auto fitted = folder_.make_fit(*path);
    if (!std::exchange(is_over_cap_, !fitted) && !fitted) tell_failure(fitted.error());
}

Expected<> PeriodOutput::conclude() {
    const Terminal terminal = Terminal::of_messages();
    const std::string folder = shell_quoted(as_operand(plan_.folder));
    const std::string of_all = kept_ == seen_ ? "" : count_text(kept_) + " of ";
    if (keeps_files_ && kept_ != 0) {
        tell_news(fmt::format("Wrote {}{} to {}.", of_all, count_text(seen_, "period"), folder));
        write_message("Next: " + terminal.paint(Style::bold, "clrscope report " + folder) + "\n");
    } else if (kept_ + lost_ == 0 && seen_ != 0) {
        tell_news("Kept none of " + count_text(seen_, "period") + ": --when never held.");
    }
    auto pushed = pusher_ ? finish_pushing(*pusher_) : Expected<>();
    if (!last_loss_) return pushed;
    if (!pushed) print_failure(pushed.error());
    return fail(count_text(lost_, "period") + " could not be kept: " + last_loss_->cause, last_loss_->cure);
}

std::string PeriodOutput::without_secrets(std::string text) const {
    return plan_.push ? plan_.push->server.credentials.hidden_in(std::move(text)) : text;
}

std::string PeriodOutput::destination_text(uint64_t period_ns) const {
    std::string text = "in periods of " + time_text(period_ns) + ", to ";
    if (keeps_files_) text += shell_quoted(plan_.folder);
    if (plan_.push) text += (keeps_files_ ? " and " : "") + plan_.push->server.url;
    return text;
}

std::string PeriodOutput::progress_text() const {
    return count_text(seen_, "period") + (kept_ == seen_ ? "" : ", " + count_text(kept_) + " kept");
}

}  // namespace clrscope::cli
