// Where the periods of a continuous recording go: through the conditions, to a folder and to a server.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "periods/condition.h"
#include "periods/folder.h"
#include "push/pusher.h"

namespace clrscope::cli {

struct PeriodPlan {
    std::string folder;  // the value of -o, or empty
    uint64_t most_bytes = 0;
    std::vector<periods::Condition> conditions;
    std::optional<push::Settings> push;
};

// A period that cannot be written is lost, and the recording goes on: the disk may have room for the next.
class PeriodOutput {
public:
    explicit PeriodOutput(PeriodPlan plan) : plan_(std::move(plan)), sieve_(plan_.conditions) {}
    PeriodOutput(const PeriodOutput&) = delete;
    // Removes an empty folder of its own making.
    ~PeriodOutput();

    Expected<> open(const std::string& program);
    // The tool must have its target::Signals by now, as threads may start.
    void take(periods::Period period);
    // Says what was kept. Fails if anything that should have been was not.
    Expected<> conclude();

    // A program may have been given the server's credentials too.
    std::string without_secrets(std::string text) const;
    // "in periods of 10.0 s, to profiles"
    std::string destination_text(uint64_t period_ns) const;
    std::string progress_text() const;
    uint64_t periods_seen() const { return seen_; }

private:
    void keep(const periods::Period& period);

    PeriodPlan plan_;
    bool keeps_files_ = !plan_.folder.empty() || !plan_.push;  // otherwise only unsent periods stay in the folder
    bool has_made_folder_ = false;
    periods::Sieve sieve_;
    periods::Folder folder_;
    std::unique_ptr<push::Pusher> pusher_;
    uint64_t seen_ = 0;
    uint64_t kept_ = 0;
    uint64_t lost_ = 0;
    uint64_t lost_in_a_row_ = 0;
    std::optional<Failure> last_loss_;
    bool is_over_cap_ = false;
};

}  // namespace clrscope::cli
