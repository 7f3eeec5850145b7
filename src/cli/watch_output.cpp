// Writes a watch's calls, and says on standard error how the watch is going.
#include "cli/watch_output.h"

#include <algorithm>

#include "cli/call_json.h"
#include "cli/call_text.h"
#include "cli/choice_words.h"
#include "cli/layout.h"
#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

constexpr size_t most_unwritten_bytes = size_t{256} << 10;

std::string listed(const std::vector<std::string>& names) {
    constexpr size_t most_names = 5;
    std::string text;
    for (size_t each = 0; each < std::min(names.size(), most_names); ++each)
        text += (each == 0 ? "" : ", ") + names[each];
    return text;
}

std::string with_names(const recording::SkippedMethods& skipped) {
    return count_text(skipped.count) + " " + words_for(skipped.reason).phrase + ": " + listed(skipped.names);
}

}  // namespace

WatchOutput::WatchOutput(channel::WatchSettings settings, std::optional<OutputFile> file, bool is_json, bool is_launch)
    : settings_(std::move(settings)),
      file_(std::move(file)),
      is_json_(is_json),
      is_launch_(is_launch),
      terminal_(file_       ? Terminal{}
                : is_launch ? Terminal::of_messages()
                            : Terminal::of_output()) {}

WatchOutput::~WatchOutput() {
    if (file_) file_->discard_if_unused();
}

void WatchOutput::on_call(const target::WatchedCall& call) {
    // Each of several processes may send as many.
    if (settings_.limit != 0 && shown_ == settings_.limit) return;
    ++shown_;
    unwritten_ += is_json_ ? call_json(call) : call_text(call, terminal_);
}

void WatchOutput::on_status(Pid pid, const channel::WatchStatusRecord& status) {
    const bool was_watching = total().watched_methods != 0;
    statuses_[pid] = status;
    if (!was_watching && status.watched_methods != 0 && !is_launch_) {
        write_message("Probes are in " + count_text(status.watched_methods, "method") + ".\n");
    }
    if (status.async_methods != 0 && (settings_.slower_than_ns != 0 || settings_.threw)) {
        on_notice(
            "A call of an async method ends when it first waits, and its exceptions go into its task. So --slower-than "
            "and "
            "--threw see only that first part. Watch what it calls too.");
    }
    if (status.over_the_rate != 0) {
        on_notice("Calls over " + count_text(settings_.calls_a_second) +
                  " a second are being dropped. Choose fewer with --slower-than or --threw, or raise --rate.");
    }
}

void WatchOutput::on_notice(const std::string& text) {
    if (notices_.insert(text).second) write_message(paragraph(Terminal::of_messages(), text, "note: ", Style::yellow));
}

bool WatchOutput::is_due() const { return unwritten_.size() >= most_unwritten_bytes; }

Expected<> WatchOutput::write() {
    const std::string text = std::exchange(unwritten_, {});
    // Even nothing, which empties the file of an earlier watch's calls.
    if (file_) return total().watched_methods == 0 && text.empty() ? Expected<>() : file_->write(bytes_of(text));
    if (!is_launch_) return write_output(text);
    write_message(text);
    return {};
}

bool WatchOutput::is_done() const {
    if (settings_.limit != 0 && shown_ == settings_.limit) return true;
    return !is_launch_ && ((!statuses_.empty() && total().watched_methods == 0) || (!file_ && has_reader_gone()));
}

channel::WatchStatusRecord WatchOutput::total() const {
    channel::WatchStatusRecord all;
    for (const auto& [pid, status] : statuses_) {
        all.watched_methods += status.watched_methods;
        all.over_the_rate += status.over_the_rate;
        all.without_room += status.without_room;
        all.skipped.insert(all.skipped.end(), status.skipped.begin(), status.skipped.end());
        // The last process is most often the one that a build or a script was run for.
        if (!status.near_names.empty()) all.near_names = status.near_names;
    }
    return all;
}

Failure WatchOutput::explain_nothing_watched(const channel::WatchStatusRecord& all) const {
    if (!all.skipped.empty()) {
        const recording::Skip reason = all.skipped.front().reason;
        const bool is_monos = reason == recording::Skip::precompiled || reason == recording::Skip::not_prepared;
        return {"no method that '" + settings_.glob + "' matches can be watched, " + with_names(all.skipped.front()),
                is_monos ? "Restart it with: mono -O=-aot " +
                               shell_quoted("--profile=clrscope:dormant,watch=" + settings_.glob) + " app.exe"
                         : "Watch one of its callers."};
    }
    const std::string late = is_launch_ ? "" : " If its assembly has yet to be loaded, try again when it has been.";
    return {"no method matches '" + settings_.glob + "'",
            (all.near_names.empty() ? advice_on_glob(settings_.glob) : "Near names: " + listed(all.near_names) + ".") +
                late};
}

Expected<> WatchOutput::conclude() {
    if (statuses_.empty()) return fail("nothing was watched: no .NET process loaded the agent in time", no_agent_cure);
    const channel::WatchStatusRecord all = total();
    if (all.watched_methods == 0) return fail(explain_nothing_watched(all));
    for (const recording::SkippedMethods& skipped : all.skipped) on_notice("Not watched, " + with_names(skipped) + ".");

    std::string text =
        "Showed " + count_text(shown_, "call") + " of " + count_text(all.watched_methods, "method") + ".";
    if (all.over_the_rate != 0) text += " Dropped " + count_text(all.over_the_rate, "call") + " over the rate cap.";
    if (all.without_room != 0) text += " Dropped " + count_text(all.without_room, "call") + " for lack of room.";
    write_message(paragraph(Terminal::of_messages(), text));
    return {};
}

}  // namespace clrscope::cli
