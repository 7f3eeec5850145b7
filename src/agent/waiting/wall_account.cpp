// Shares out one thread's real time among the stacks that it was found in.
#include "agent/waiting/wall_account.h"

#include <algorithm>
#include <utility>

namespace clrscope::agent {
namespace {

// Up to this much waits for a sample.
constexpr int64_t most_time_without_stack_ns = 25'000'000;
constexpr size_t most_unpaid_findings = 8192;

// In whole microseconds, which compress far better. The rest stays owed.
uint64_t take_share(int64_t& owed_ns, uint64_t weight, uint64_t of_weight) {
    if (owed_ns <= 0) return 0;
    const double share = static_cast<double>(weight) / static_cast<double>(of_weight);
    const int64_t taken_ns = static_cast<int64_t>(static_cast<double>(owed_ns) * share) / 1000 * 1000;
    owed_ns -= taken_ns;
    return static_cast<uint64_t>(taken_ns);
}

}  // namespace

void WallAccount::Findings::add(uint64_t time_ns, recording::Id stack, uint64_t weight_ns) {
    if (weight_ns == 0) return;
    last = {time_ns, stack, weight_ns};
    if (unpaid.size() < most_unpaid_findings) {
        unpaid.push_back({time_ns, stack, weight_ns});
    } else {
        unpaid.back().weight_ns += weight_ns;
    }
}

void WallAccount::add_time(const RealTime& spent) {
    owed_.blocked_ns += spent.blocked_ns;
    owed_.waking_ns += spent.waking_ns;
    owed_.running_ns += spent.running_ns;
}

void WallAccount::settle(uint64_t time_ns, const Pay& pay) {
    pay_out(time_ns, time_ns, most_time_without_stack_ns, pay);
}

void WallAccount::close(uint64_t time_ns, const Pay& pay) { pay_out(time_ns, ~uint64_t{0}, 0, pay); }

void WallAccount::renew(Renewal& renewal) {
    for (Findings* findings : {&runs_, &waits_}) {
        for (Finding& finding : findings->unpaid) renewal.keep_stack(finding.stack);
        renewal.keep_stack(findings->last.stack);
    }
}

void WallAccount::pay_out(uint64_t time_ns, uint64_t samples_to_ns, int64_t most_kept_ns, const Pay& pay) {
    const auto share_among = [&](Findings& findings, int64_t& running_ns, int64_t& blocked_ns,
                                 recording::Id otherwise) {
        std::vector<Finding>& unpaid = findings.unpaid;
        const auto is_later = [&](const Finding& finding) { return finding.time_ns > samples_to_ns; };
        auto later = std::ranges::find_if(unpaid, is_later);
        if (later == unpaid.begin()) {
            if (running_ns + blocked_ns <= most_kept_ns) return;
            later = unpaid.insert(later, {time_ns, otherwise, 1}) + 1;
        }
        uint64_t weight_left = 0;
        for (auto each = unpaid.begin(); each != later; ++each) weight_left += each->weight_ns;
        uint64_t weight = 0;
        for (auto each = unpaid.begin(); each != later; ++each) {
            weight += each->weight_ns;
            if (each + 1 != later && each[1].stack == each->stack) continue;
            const WallShare share{each->time_ns, each->stack, take_share(running_ns, weight, weight_left),
                                  take_share(blocked_ns, weight, weight_left)};
            if (share.running_ns + share.blocked_ns != 0) pay(share);
            weight_left -= std::exchange(weight, 0);
        }
        unpaid.erase(unpaid.begin(), later);
    };
    int64_t none = 0;
    share_among(runs_, owed_.running_ns, none, stack_for_unsampled_running());
    share_among(waits_, owed_.waking_ns, owed_.blocked_ns, waits_.last.stack);
}

recording::Id WallAccount::stack_for_unsampled_running() const {
    if (runs_.last.time_ns > waits_.last.time_ns) return runs_.last.stack;
    // It has been kept from a processor somewhere after its last wait, as a thread that yields is on a busy machine.
    if (owed_.running_ns > most_time_without_stack_ns) return 0;
    // A thread that has hardly run did so on its way into and out of its waits.
    return runs_.last.stack != 0 ? runs_.last.stack : waits_.last.stack;
}

}  // namespace clrscope::agent
