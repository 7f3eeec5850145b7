// Writes ten seconds of an attached program that has chosen faults, for tests of findings and of reports.
#pragma once

#include "profile/recording_builder.h"

namespace clrscope::fixtures {

constexpr uint64_t mb = 1 << 20;
constexpr auto runtime_events = recording::Events::collections | recording::Events::compilations;
constexpr auto all_events = recording::Events::cpu | recording::Events::wall | recording::Events::alloc |
                            recording::Events::heap | recording::Events::exception | recording::Events::lock |
                            runtime_events;

inline const std::string pool = "System.Threading.ThreadPoolWorkQueue.Dispatch ";
inline const std::string task_wait =
    " System.Threading.Tasks.Task.GetResultCore System.Threading.Tasks.Task.SpinThenBlockingWait "
    "System.Threading.Monitor.Wait libc!futex";

class SickProgram {
public:
    ProcessBuilder& process;

    explicit SickProgram(RecordingBuilder& recording, recording::Events events = all_events, bool attached = true,
                         uint32_t pid = 10)
        : process(recording.process(
              {.pid = pid, .name = "shop", .command_line = {"dotnet", "my shop.dll"}, .attached = attached})) {
        process.write(recording::EventsRecord{events, false, 10 * ms}).at_ms(10'000).end();
    }

    // In ten equal samples, one in the middle of each second.
    SickProgram& steadily(const std::string& stack, recording::ValueKind what, uint64_t amount) {
        for (int64_t second = 0; second < 10; ++second)
            process.at_ms(second * 1000 + 500).sample(stack, {what, amount / 10});
        return *this;
    }
    SickProgram& works(const std::string& stack, uint64_t ns) {
        return steadily(stack, recording::ValueKind::user_ns, ns);
    }
    SickProgram& blocks(const std::string& stack, uint64_t ns) {
        return steadily(stack, recording::ValueKind::blocked_ns, ns);
    }
    SickProgram& contends(const std::string& stack, uint64_t ns) {
        return steadily(stack, recording::ValueKind::lock_ns, ns);
    }
    SickProgram& throws(const std::string& stack, uint64_t count) {
        return steadily(stack, recording::ValueKind::exceptions, count);
    }
    SickProgram& allocates(const std::string& stack, uint64_t bytes) {
        return steadily(stack, recording::ValueKind::allocated_bytes, bytes);
    }

    // One object every 100 ms.
    SickProgram& keeps(const std::string& stack, uint64_t bytes_each, int64_t from_ms = 0, int64_t to_ms = 10'000) {
        for (int64_t time = from_ms; time < to_ms; time += 100) {
            process.at_ms(time).sample_with(stack, {{recording::ValueKind::live_bytes, bytes_each},
                                                    {recording::ValueKind::live_object, ++objects_}});
        }
        return *this;
    }

    SickProgram& collects(uint64_t at_ms, uint64_t pause_ns, uint32_t generation = 0,
                          const std::string& reason = "small allocation") {
        process.write(recording::CollectionRecord{at_ms * 1000, pause_ns, ++collections_, generation, false, reason});
        return *this;
    }
    SickProgram& collects_each_second(uint64_t pause_ns, uint32_t generation = 0,
                                      const std::string& reason = "small allocation") {
        for (uint64_t second = 0; second < 10; ++second) collects(second * 1000 + 900, pause_ns, generation, reason);
        return *this;
    }

    SickProgram& has_every_fault() {
        const std::string thrower = pool + "Shop.Import.Parse:50 System.Number.Parse System.Number.ThrowFormat";
        collects_each_second(10 * ms, 2);
        works("Shop.App.Main:1 Shop.Page.Render:30", 3000 * ms).works(thrower + " libcoreclr!0x10", 1000 * ms);
        blocks(pool + "Shop.Rates.Convert:10" + task_wait, 40'000 * ms);
        contends(pool + "Shop.Api.Post:5 ^Shop.Stock.Reserve:20 System.Threading.Monitor.Enter libcoreclr!0x20",
                 30'000 * ms);
        allocates("Shop.App.Main:1 Shop.Page.Render:30 System.String.Concat libcoreclr!0x30 [System.String]",
                  9000 * mb);
        allocates("Shop.App.Main:2 Shop.Log.Remember:40 libcoreclr!0x30 [System.Byte[]]", 1000 * mb);
        keeps("Shop.App.Main:2 Shop.Log.Remember:40 libcoreclr!0x30 [System.Byte[]]", mb);
        return throws(thrower + " System.Runtime.EH.DispatchEx [System.FormatException]", 20'000);
    }

private:
    uint64_t objects_ = 0;
    uint32_t collections_ = 0;
};

}  // namespace clrscope::fixtures
