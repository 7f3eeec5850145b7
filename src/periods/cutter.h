// Cuts one process's stream of records into parts that each stand alone.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "periods/dictionary.h"
#include "periods/period.h"

namespace clrscope::periods {

// It takes records that a RecordDecoder has checked.
class Cutter {
public:
    Cutter() = default;
    Cutter(const Cutter&) = delete;

    void add(const recording::Record& record);
    void renew(const channel::Renew& renewal) { dictionary_.renew(renewal); }

    // The next part begins at that moment. Each gives nothing before the stream's first record.
    std::optional<Part> cut(uint64_t time_us, uint64_t unix_ns);
    // The same, at the latest moment that the stream has told of.
    std::optional<Part> cut_here();
    std::optional<Part> finish();

    size_t part_bytes() const { return encoder_.bytes().size(); }
    // What it has to remember.
    size_t held_bytes() const { return dictionary_.bytes() + live_objects_.size() * 2 * sizeof(LiveObject); }

private:
    struct LiveObject {
        Dictionary::Place place;
        recording::Time born{};
        uint64_t bytes = 0;
    };

    void take(const recording::ProcessRecord& record);
    void take(const recording::SamplingRecord& record) { encoder_.write(sampling_.emplace(record)); }
    void take(const recording::EventsRecord& record) { encoder_.write(events_.emplace(record)); }
    void take(const recording::NoticeRecord& record);
    void take(const recording::LossRecord& record) { encoder_.write(record); }
    void take(const recording::SampleRecord& record);
    void take(const recording::UsageRecord& record) { usage_ = record; }
    void take(const recording::EndRecord& record);
    void take(recording::CollectionRecord record);
    void take(recording::CompilationRecord record);
    void take(recording::FreedRecord record);
    void take(const recording::TracingRecord& /*never_asked_for*/) {}
    void take(const recording::PeriodRecord& /*not_the_agents_to_say*/) {}
    void take(const auto& definition) { dictionary_.add(definition); }

    void write_process();
    void begin_part();
    uint64_t in_part(uint64_t time_us) const { return time_us - std::min(time_us, start_us_); }
    recording::Time in_part(recording::Time time) const;

    recording::Encoder encoder_;
    Dictionary dictionary_{encoder_};
    std::optional<recording::ProcessRecord> process_;
    std::optional<recording::SamplingRecord> sampling_;
    std::optional<recording::EventsRecord> events_;
    std::vector<std::string> notices_;
    std::map<uint64_t, LiveObject> live_objects_;  // by their numbers
    recording::PeriodRecord period_;
    recording::UsageRecord usage_;
    recording::UsageRecord usage_at_start_;
    uint64_t start_us_ = 0;
    uint64_t start_unix_ns_ = 0;
    std::optional<uint64_t> end_us_;
    Totals totals_;
    recording::SampleRecord sample_;
};

}  // namespace clrscope::periods
