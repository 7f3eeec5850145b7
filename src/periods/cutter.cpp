// Cuts one process's stream of records into parts that each stand alone.
#include "periods/cutter.h"

#include <algorithm>
#include <utility>

namespace clrscope::periods {
namespace {

using recording::Time;
using recording::ValueKind;

// The agent gives each only once, so every part repeats them.
constexpr size_t most_repeated_notices = 64;

uint64_t microseconds_in(Time time) { return std::max<int64_t>(static_cast<int64_t>(time), 0); }
uint64_t growth_from(uint64_t before, uint64_t now) { return now - std::min(now, before); }

}  // namespace

void Cutter::add(const recording::Record& record) {
    std::visit([this](const auto& each) { take(each); }, record);
}

// It is negative for an object that an earlier period allocated.
Time Cutter::in_part(Time time) const { return static_cast<Time>(static_cast<uint64_t>(time) - start_us_); }

void Cutter::take(const recording::ProcessRecord& record) {
    if (!process_) period_.series_unix_ns = start_unix_ns_ = record.start_unix_ns;
    process_ = record;
    write_process();
}

void Cutter::write_process() {
    process_->start_unix_ns = start_unix_ns_;
    encoder_.write(*process_);
    encoder_.write(period_);
}

void Cutter::take(const recording::NoticeRecord& record) {
    if (std::ranges::count(notices_, record.text) != 0) return;
    if (notices_.size() < most_repeated_notices) notices_.push_back(record.text);
    encoder_.write(record);
}

void Cutter::take(const recording::SampleRecord& record) {
    LiveObject object{dictionary_.place_of(record), record.time};
    sample_ = record;
    sample_.time = in_part(record.time);
    dictionary_.put_at(object.place, sample_);
    encoder_.write(sample_);

    uint64_t object_number = 0;
    for (const auto& [what, amount] : record.values) {
        if (what == ValueKind::lock_ns) totals_.lock_ns += amount;
        if (what == ValueKind::exceptions) totals_.exceptions += amount;
        if (what == ValueKind::allocated_bytes) totals_.allocated_bytes += amount;
        if (what == ValueKind::live_bytes) object.bytes = amount;
        if (what == ValueKind::live_object) object_number = amount;
    }
    if (object.bytes != 0) live_objects_.try_emplace(object_number, std::move(object));
}

void Cutter::take(const recording::EndRecord& record) { end_us_ = microseconds_in(record.time); }

void Cutter::take(recording::CollectionRecord record) {
    totals_.pause_ns += record.pause_ns;
    record.start_us = in_part(record.start_us);
    encoder_.write(record);
}

void Cutter::take(recording::CompilationRecord record) {
    record.start_us = in_part(record.start_us);
    encoder_.write(record);
}

void Cutter::take(recording::FreedRecord record) {
    for (const uint64_t number : record.objects) live_objects_.erase(number);
    record.time_us = in_part(record.time_us);
    encoder_.write(record);
}

std::optional<Part> Cutter::cut(uint64_t time_us, uint64_t unix_ns) {
    end_us_ = time_us;
    std::optional<Part> part = finish();
    if (!part) return part;
    start_us_ = time_us;
    start_unix_ns_ = unix_ns;
    begin_part();
    return part;
}

std::optional<Part> Cutter::cut_here() {
    const uint64_t length_us = in_part(microseconds_in(usage_.time));
    return cut(start_us_ + length_us, start_unix_ns_ + length_us * 1000);
}

std::optional<Part> Cutter::finish() {
    const std::optional<uint64_t> end_us = std::exchange(end_us_, std::nullopt);
    if (!process_) return std::nullopt;
    const uint64_t used_us = in_part(microseconds_in(usage_.time));
    totals_.cpu_ns = growth_from(usage_at_start_.program_cpu_ns, usage_.program_cpu_ns);
    encoder_.write(recording::UsageRecord{static_cast<Time>(used_us), totals_.cpu_ns,
                                          growth_from(usage_at_start_.agent_cpu_ns, usage_.agent_cpu_ns)});
    // Without it, readers say that the process was killed.
    if (end_us) encoder_.write(recording::EndRecord{static_cast<Time>(in_part(*end_us))});
    for (const auto& [number, object] : live_objects_) totals_.live_bytes += object.bytes;
    return Part{{encoder_.bytes().begin(), encoder_.bytes().end()},
                process_->name,
                process_->pid,
                start_unix_ns_,
                (end_us ? in_part(*end_us) : used_us) * 1000,
                std::exchange(totals_, {})};
}

void Cutter::begin_part() {
    encoder_ = {};
    dictionary_.begin_period();
    usage_at_start_ = usage_;
    ++period_.number;
    write_process();
    if (sampling_) encoder_.write(*sampling_);
    if (events_) encoder_.write(*events_);
    for (const std::string& text : notices_) encoder_.write(recording::NoticeRecord{text});
    for (const auto& [number, object] : live_objects_) {
        sample_ = {.time = in_part(object.born),
                   .values = {{ValueKind::live_bytes, object.bytes}, {ValueKind::live_object, number}}};
        dictionary_.put_at(object.place, sample_);
        encoder_.write(sample_);
    }
}

}  // namespace clrscope::periods
