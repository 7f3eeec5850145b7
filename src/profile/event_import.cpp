// Adds to a Profile what a process recorded beside CPU time.
#include <algorithm>
#include <span>

#include "profile/process_import.h"

namespace clrscope::profile {
namespace {

using recording::ValueKind;

// Sums of these then cannot overflow, within the limit on definitions.
constexpr uint64_t longest_span_ns = uint64_t{1} << 36;
constexpr uint64_t largest_object_bytes = uint64_t{1} << 38;
constexpr int64_t oldest_object_us = int64_t{1} << 50;
constexpr size_t bytes_for_heap_change = 2 * sizeof(LiveHeap);

std::optional<Metric> metric_of(ValueKind kind) {
    switch (kind) {
        case ValueKind::running_ns: return Metric::wall;
        case ValueKind::blocked_ns: return Metric::blocked;
        case ValueKind::lock_ns: return Metric::lock;
        case ValueKind::allocated_bytes: return Metric::alloc;
        case ValueKind::exceptions: return Metric::exception;
        default: return std::nullopt;
    }
}

recording::Time time_of(uint64_t microseconds) {
    return static_cast<recording::Time>(std::min<uint64_t>(microseconds, INT64_MAX));
}

// The agent may learn only at a background collection's end that its first pause was that of a young one.
void relabel_young_start(std::span<recording::CollectionRecord> pauses, uint32_t number) {
    constexpr size_t most_young_meanwhile = 1000;
    for (recording::CollectionRecord& pause : pauses.last(std::min(pauses.size(), most_young_meanwhile))) {
        if (pause.number == number && !pause.is_background) pause.generation = 1;
    }
}

}  // namespace

void ProcessImport::add_events(const recording::SampleRecord& record) {
    // The stack is still the process's own id: see `resolve_stacks`.
    const Sample sample{nanoseconds_of(record.time), threads_[record.thread], record.stack};
    LiveObject object{sample};
    object.age_ns = -std::clamp<int64_t>(static_cast<int64_t>(record.time), -oldest_object_us, 0) * 1000;
    uint64_t object_number = 0;
    for (const auto& [what, amount] : record.values) {
        if (what == ValueKind::live_bytes) object.bytes = std::min(amount, largest_object_bytes);
        if (what == ValueKind::live_object) object_number = amount;
        const auto metric = metric_of(what);
        if (!metric) continue;
        within_limits_ = within_limits_ && profile_.add_event(sample, *metric, amount);
        reach(record.time);
    }
    if (object.bytes == 0 || !live_objects_.try_emplace(object_number, object).second) return;
    definition_bytes_ += sizeof(LiveObject) + bytes_for_heap_change;
    heap_changes_.push_back({reach(record.time), static_cast<int64_t>(object.bytes)});
}

void ProcessImport::add(const recording::FreedRecord& record) {
    const int64_t time_ns = reach(time_of(record.time_us));
    for (const uint64_t number : record.objects) {
        const auto freed = live_objects_.extract(number);
        if (!freed) continue;
        definition_bytes_ = definition_bytes_ - sizeof(LiveObject) + bytes_for_heap_change;
        const auto& [sample, bytes, age_ns] = freed.mapped();
        heap_changes_.push_back({std::max(time_ns, sample.time_ns), -static_cast<int64_t>(bytes)});
    }
}

void ProcessImport::add(const recording::CollectionRecord& record) {
    definition_bytes_ += sizeof record + record.reason.size();
    if (record.is_background) relabel_young_start(process().collections, record.number);
    recording::CollectionRecord& kept = process().collections.emplace_back(record);
    kept.start_us = reach(time_of(record.start_us)) / 1000;
    kept.pause_ns = std::min(record.pause_ns, longest_span_ns);
}

void ProcessImport::add(const recording::CompilationRecord& record) {
    definition_bytes_ += 2 * sizeof record;
    const auto start_us = static_cast<uint64_t>(reach(time_of(record.start_us)) / 1000);
    process().compilations.push_back({start_us, std::min(record.duration_ns, longest_span_ns)});
}

void ProcessImport::forget_runtime_work_before(uint64_t unix_ns) {
    const uint64_t from_ns = unix_ns - std::min(unix_ns, process().identity.start_unix_ns);
    std::erase_if(process().collections, [&](const recording::CollectionRecord& pause) {
        const bool is_old = pause.start_us * 1000 < from_ns;
        definition_bytes_ -= is_old ? sizeof pause + pause.reason.size() : 0;
        return is_old;
    });
    definition_bytes_ -=
        2 * sizeof(recording::CompilationRecord) *
        std::erase_if(process().compilations, [&](const auto& each) { return each.start_us * 1000 < from_ns; });
    HeapChange earlier;
    const size_t folded = std::erase_if(heap_changes_, [&](const HeapChange& change) {
        const bool is_old = static_cast<uint64_t>(change.time_ns) < from_ns;
        earlier.bytes += is_old ? change.bytes : 0;
        return is_old;
    });
    if (folded == 0) return;
    heap_changes_.insert(heap_changes_.begin(), earlier);
    definition_bytes_ -= (folded - 1) * bytes_for_heap_change;
}

void ProcessImport::add_live_objects() {
    for (const auto& [number, object] : live_objects_) {
        within_limits_ = within_limits_ && profile_.add_event(object.sample, Metric::heap, object.bytes);
        if (process().period) process().heap_ages_ns.push_back(object.age_ns);
    }

    // Stable, so that an object is counted before it is taken away.
    std::ranges::stable_sort(heap_changes_, {}, &HeapChange::time_ns);
    std::vector<LiveHeap>& live_heap = process().live_heap;
    live_heap.clear();
    uint64_t bytes = 0;
    for (const HeapChange& change : heap_changes_) {
        bytes += change.bytes;
        if (live_heap.empty() || live_heap.back().time_ns != change.time_ns) live_heap.push_back({change.time_ns});
        live_heap.back().bytes = bytes;
    }
}

}  // namespace clrscope::profile
