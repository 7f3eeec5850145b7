// Writes a made-up recording of any size: large_recording FILE SAMPLES DISTINCT_STACKS
#include <random>
#include <stdexcept>
#include <string>

#include "recording/encoder.h"
#include "recording/writer.h"

namespace {

using namespace clrscope::recording;

constexpr Id methods = 20'000, threads = 16;
constexpr uint64_t sample_ns = 1'000'000;

class LargeRecording {
public:
    explicit LargeRecording(const std::string& path) : writer_(Writer::open(path).value()) {
        write(ProcessRecord{.pid = 1, .name = "large"});
        write(ModuleRecord{true, "Large"});
        for (Id thread = 1; thread <= threads; ++thread) write(ThreadRecord{thread, thread, "worker"});
        for (Id method = 1; method <= methods; ++method) {
            const clrscope::metadata::MethodName name{.name_space = "Large.Application",
                                                      .types = {"Service" + std::to_string(method / 20)},
                                                      .name = "Handle" + std::to_string(method)};
            write(MethodRecord{1, 0x06000000 + method, {name}});
            write(FrameRecord{FrameKind::managed, method, Tier::optimised});
        }
    }

    // Each branches off an earlier one with eight frames of its own, which makes them about 55 deep.
    void add_stacks(size_t count) {
        for (Id nodes = 0; leaves_.size() < count;) {
            StacksRecord branch{static_cast<Id>(random_() % (nodes + 1))};
            for (int frame = 0; frame < 8; ++frame) branch.frames.push_back(1 + random_() % methods);
            write(branch);
            leaves_.push_back(nodes += 8);
        }
    }

    // Every stack has one, and the rest fall anywhere.
    void add_samples(size_t count) {
        Time time{};
        for (size_t each = 0; each < count; ++each) {
            time = Time(each / threads * sample_ns / 1000);
            const Id stack = leaves_[each < leaves_.size() ? each : random_() % leaves_.size()];
            write(SampleRecord{time, static_cast<Id>(1 + each % threads), stack, {{ValueKind::user_ns, sample_ns}}});
        }
        encoder_.write(EndRecord{time});
        flush();
    }

private:
    void write(const Record& record) {
        encoder_.write(record);
        if (encoder_.bytes().size() > size_t{256} << 10) flush();
    }

    void flush() {
        if (!writer_.write(0, encoder_.bytes())) throw std::runtime_error("cannot write");
        encoder_.clear();
    }

    Writer writer_;
    Encoder encoder_;
    std::mt19937 random_{1};
    std::vector<Id> leaves_;
};

}  // namespace

int main(int count, char** arguments) try {
    if (count != 4) return 2;
    LargeRecording recording(arguments[1]);
    recording.add_stacks(std::stoull(arguments[3]));
    recording.add_samples(std::stoull(arguments[2]));
} catch (...) {
    return 1;
}
