// Writes a watch's calls, and says on standard error how the watch is going.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "channel/settings.h"
#include "cli/terminal.h"
#include "target/watcher.h"

namespace clrscope::cli {

class WatchOutput final : public target::WatchListener {
public:
    // Without a file, calls go to standard output, or to standard error if the program has that for itself.
    WatchOutput(channel::WatchSettings settings, std::optional<OutputFile> file, bool is_json, bool is_launch);
    WatchOutput(const WatchOutput&) = delete;
    ~WatchOutput() override;

    void on_call(const target::WatchedCall& call) override;
    void on_status(Pid pid, const channel::WatchStatusRecord& status) override;
    void on_notice(const std::string& text) override;
    bool is_due() const override;
    Expected<> write() override;

    // The limit is reached, the reader has gone, or a running program has nothing to watch.
    bool is_done() const;
    // Says how many calls were shown and dropped. Fails if nothing was watched.
    Expected<> conclude();

private:
    channel::WatchStatusRecord total() const;
    Failure explain_nothing_watched(const channel::WatchStatusRecord& all) const;

    const channel::WatchSettings settings_;
    std::optional<OutputFile> file_;
    const bool is_json_;
    const bool is_launch_;
    const Terminal terminal_;
    std::string unwritten_;
    uint64_t shown_ = 0;
    std::map<Pid, channel::WatchStatusRecord> statuses_;
    std::set<std::string> notices_;
};

}  // namespace clrscope::cli
