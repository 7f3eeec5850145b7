// Looks at one thread again and again, and copies its stack once for each wait that it is found in.
#include "agent/waiting/followed_thread.h"

#include <algorithm>
#include <utility>

#include "agent/own_threads.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t quiet_after_ns = 500'000'000;

Seen seen_after(Copied copied) {
    if (copied == Copied::yes) return Seen::in_new_wait;
    return copied == Copied::refused ? Seen::in_hidden_wait : Seen::elsewhere;
}

}  // namespace

FollowedThread::Outcome FollowedThread::look(Round& round) {
    const auto progress = probe_->progress();
    if (!progress) return end(round);
    const uint32_t lost_copies = round.sightings.lost_copies();
    lacks_copy_ |= std::exchange(lost_copies_, lost_copies) != lost_copies;
    if (progress == progress_ && !lacks_copy_) return look_again(round);
    // A thread makes itself known as the agent's only after it has started.
    if (is_own_thread(os_id_)) return end(round);
    if (is_in_known_wait_ && looked_at_ns_ > ledger_.at_ns() && !extend_to(round, looked_at_ns_, Seen::in_same_wait))
        return Outcome::no_room;

    const auto facts = probe_->read_facts();
    if (!facts) return Outcome::lively;
    return facts->activity == Activity::ended ? end(round) : sight(round, *facts, *progress);
}

FollowedThread::Outcome FollowedThread::look_again(Round& round) {
    looked_at_ns_ = std::max(looked_at_ns_, round.time_ns);
    const bool is_due = looked_at_ns_ >= ledger_.at_ns() + round.longest_silence_ns || round.paused_ns != paused_ns_;
    if (is_due && !extend_to(round, looked_at_ns_, is_in_known_wait_ ? Seen::in_same_wait : Seen::elsewhere))
        return Outcome::no_room;
    if (looked_at_ns_ < ran_at_ns_ + quiet_after_ns) return Outcome::lively;
    probe_->rest();
    return Outcome::quiet;
}

FollowedThread::Outcome FollowedThread::sight(Round& round, const ThreadFacts& facts, uint64_t progress) {
    Seen seen = facts.activity == Activity::blocked ? seen_after(probe_->copy_stack(round.copy)) : Seen::elsewhere;
    Sighting* const sighting = round.sightings.reserve(seen == Seen::in_new_wait ? &round.copy : nullptr);
    if (!sighting) return Outcome::no_room;
    // Only now: code that is on the stack at this point stays loaded until what has been reserved is unwound.
    if (seen == Seen::in_new_wait && probe_->progress() != progress) seen = Seen::elsewhere;

    if (!progress_ && is_new_) estimate_birth(facts);
    const uint64_t since_ns = ledger_.at_ns();
    sighting->seen = seen;
    sighting->name = facts.name;
    sighting->spent = ledger_.advance(facts);
    const uint64_t gap_ns = facts.time_ns - std::min(facts.time_ns, looked_at_ns_);
    sighting->earlier_weight_ns = is_in_known_wait_ ? gap_ns / 2 : 0;
    sighting->weight_ns = seen == Seen::elsewhere ? 0 : progress_ ? gap_ns / 2 : gap_ns;
    commit(round, *sighting, since_ns);
    progress_ = progress;
    looked_at_ns_ = ran_at_ns_ = facts.time_ns;
    is_in_known_wait_ = seen != Seen::elsewhere;
    lacks_copy_ = facts.activity == Activity::blocked && !is_in_known_wait_;
    return Outcome::lively;
}

// On average, a thread begins and ends half way between two looks.
void FollowedThread::estimate_birth(const ThreadFacts& facts) {
    const uint64_t gap_ns = facts.time_ns - std::min(facts.time_ns, looked_at_ns_);
    const uint64_t least_age_ns = facts.counts ? facts.counts->cpu_ns + facts.counts->queued_ns : 0;
    looked_at_ns_ = facts.time_ns - std::clamp(least_age_ns, gap_ns / 2, gap_ns);
    ledger_ = {looked_at_ns_, least_age_ns <= gap_ns ? std::optional(SchedulerCounts{}) : std::nullopt};
}

FollowedThread::Outcome FollowedThread::end(Round& round) {
    const uint64_t ended_at_ns = looked_at_ns_ + (std::max(round.time_ns, looked_at_ns_) - looked_at_ns_) / 2;
    return !progress_ || extend_to(round, ended_at_ns, Seen::ended) ? Outcome::ended : Outcome::no_room;
}

bool FollowedThread::extend_to(Round& round, uint64_t time_ns, Seen seen) {
    Sighting* const sighting = round.sightings.reserve(nullptr);
    if (!sighting) return false;
    const uint64_t since_ns = ledger_.at_ns();
    sighting->seen = seen;
    sighting->spent = ledger_.extend_to(time_ns);
    sighting->weight_ns = is_in_known_wait_ ? ledger_.at_ns() - since_ns : 0;
    commit(round, *sighting, since_ns);
    return true;
}

void FollowedThread::commit(Round& round, Sighting& sighting, uint64_t since_ns) {
    sighting.os_thread = os_id_;
    sighting.time_ns = ledger_.at_ns();
    const uint64_t elapsed_ns = sighting.time_ns - since_ns;
    if (const uint64_t paused_ns = std::min(round.paused_ns - paused_ns_, elapsed_ns); paused_ns != 0) {
        paused_ns_ += paused_ns;
        const double kept = 1 - static_cast<double>(paused_ns) / static_cast<double>(elapsed_ns);
        for (int64_t* part : {&sighting.spent.blocked_ns, &sighting.spent.waking_ns, &sighting.spent.running_ns})
            *part = static_cast<int64_t>(static_cast<double>(*part) * kept);
        for (uint64_t* weight : {&sighting.earlier_weight_ns, &sighting.weight_ns})
            *weight = static_cast<uint64_t>(static_cast<double>(*weight) * kept);
    }
    round.sightings.commit(sighting);
}

}  // namespace clrscope::agent
