// Receives one agent's continuous recording, and gives each part of it to a gatherer.
#include "periods/period_recorder.h"

namespace clrscope::periods {
namespace {

Deadline steady_now() { return std::chrono::steady_clock::now(); }

}  // namespace

PeriodRecorder::PeriodRecorder(channel::Channel channel, std::shared_ptr<symbols::SymbolFiles> own_symbols,
                               Gatherer& gatherer, HideSecrets hide_secrets)
    : Recorder(std::move(channel), nullptr, 0, std::move(own_symbols), {}),
      gatherer_(gatherer),
      hide_secrets_(std::move(hide_secrets)),
      period_(gatherer.number_at(steady_now())) {
    gatherer_.enter(period_);
}

PeriodRecorder::~PeriodRecorder() {
    give(cutter_.finish());
    gatherer_.leave(period_);
}

bool PeriodRecorder::is_due() const { return taken_bytes_ >= most_bytes_in_a_turn; }

Expected<> PeriodRecorder::write() {
    taken_bytes_ = 0;
    if (!is_open()) add_lines(symbols::SourceLines::Pace::to_the_end);
    return {};
}

Expected<> PeriodRecorder::take(Bytes records) {
    taken_bytes_ += records.size();
    auto taken = Recorder::take(records);
    // What is held now, and not all that has ever been defined: that has no end.
    release_all();
    hold(cutter_.held_bytes());
    if (cutter_.part_bytes() < largest_period) return taken;
    give(cutter_.cut_here());
    if (cutter_.part_bytes() < largest_period) return taken;
    return fail("its live objects alone fill the 24 MB of a period", "Leave heap out of -e.");
}

void PeriodRecorder::pass_on(const recording::Record& record) {
    const auto* described = std::get_if<recording::ProcessRecord>(&record);
    if (!described || !hide_secrets_) return cutter_.add(record);
    recording::ProcessRecord process = *described;
    for (std::string& word : process.command_line) word = hide_secrets_(std::move(word));
    cutter_.add(process);
}

Expected<> PeriodRecorder::hear(const channel::Received& message) {
    if (const auto* next = std::get_if<channel::NextPeriod>(&message)) begin_period(*next);
    const auto* renewal = std::get_if<channel::Renew>(&message);
    if (!renewal) return {};

    return renew(*renewal).map([&] { cutter_.renew(*renewal); });
}

void PeriodRecorder::begin_period(const channel::NextPeriod& next) {
    // A process has no say in how far the others are. One that began on the very border may name the same period.
    const uint64_t number = std::min(next.number, gatherer_.number_at(steady_now()) + 1);
    if (number <= period_) return;
    add_lines(symbols::SourceLines::Pace::to_the_end);
    give(cutter_.cut(next.time_us, next.unix_ns));
    gatherer_.enter(number);
    gatherer_.leave(std::exchange(period_, number));
    gatherer_.hand_on_complete();
}

void PeriodRecorder::give(std::optional<Part> part) {
    if (part) gatherer_.add(period_, std::move(*part));
}

}  // namespace clrscope::periods
