// Puts together the parts that the processes of one session finish, each in its own time.
#include "periods/gatherer.h"

#include <algorithm>

#include "recording/limits.h"

namespace clrscope::periods {
namespace {

constexpr std::chrono::seconds longest_wait_for_a_part{3};

}  // namespace

void Gatherer::add(uint64_t number, Part part) {
    waiting_bytes_ += part.records.size();
    Period& period = waiting_[number];
    period.push_back(std::move(part));
    if (waiting_bytes_ >= largest_period || period.size() == recording::most_processes) hand_on_all();
}

void Gatherer::hand_on_complete() {
    // With none running, another process may yet start in the period.
    while (!waiting_.empty() && !running_.empty() && waiting_.begin()->first < *running_.begin()) hand_on_first();
}

void Gatherer::hand_on_due(Deadline now) {
    hand_on_complete();
    const uint64_t first_open = number_at(running_.empty() ? now : now - longest_wait_for_a_part);
    while (!waiting_.empty() && waiting_.begin()->first < first_open) hand_on_first();
}

void Gatherer::hand_on_all() {
    while (!waiting_.empty()) hand_on_first();
}

void Gatherer::hand_on_first() {
    Period period = std::move(waiting_.extract(waiting_.begin()).mapped());
    for (const Part& part : period) waiting_bytes_ -= part.records.size();
    std::ranges::sort(period, {}, &Part::start_unix_ns);
    on_period_(std::move(period));
}

}  // namespace clrscope::periods
