// The conditions of --when, such as `cpu>80`, and the periods that they keep.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "periods/period.h"
#include "recording/events.h"

namespace clrscope::periods {

class Condition {
public:
    // Fails too if it asks about something that is not among `recorded`.
    static Expected<Condition> parse(const std::string& text, recording::Events recorded);

    bool holds_in(const Period& period) const;

private:
    uint64_t Totals::* total_ = nullptr;
    bool is_rate_ = false;
    double limit_ = 0;  // of the total, or of the total in a second
    bool is_above_ = false;
    bool admits_limit_ = false;
};

// Lets through the periods in which any condition holds, and the one before each. Without conditions, all.
class Sieve {
public:
    explicit Sieve(std::vector<Condition> conditions) : conditions_(std::move(conditions)) {}

    // Returns those to keep now, oldest first.
    std::vector<Period> pass(Period period);

private:
    std::vector<Condition> conditions_;
    std::optional<Period> before_;
};

}  // namespace clrscope::periods
