// What a system tells of this process's threads without disturbing them. Each system has its own.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "agent/sampling/sample_buffer.h"
#include "base/failure.h"
#include "base/process.h"

namespace clrscope::agent {

constexpr size_t largest_waiting_stack = size_t{1} << 20;

// Since the thread began.
struct SchedulerCounts {
    uint64_t cpu_ns = 0;
    uint64_t queued_ns = 0;  // waiting for a processor; it grows only when the thread gets one
    uint64_t waits = 0;
    uint64_t preemptions = 0;
};

enum class Activity : uint8_t { running, queued, blocked, ended };

struct ThreadFacts {
    uint64_t time_ns = 0;
    Activity activity = Activity::running;
    std::optional<SchedulerCounts> counts;
    ThreadName name{};
};

struct StackCopy {
    Registers registers{};
    std::vector<uint8_t> bytes;
    bool is_partial = false;
};

enum class Copied : uint8_t { yes, thread_woke, refused };

class ThreadProbe {
public:
    virtual ~ThreadProbe() = default;

    // A cheap number that changes whenever the thread runs. Nothing once it has ended.
    virtual std::optional<uint64_t> progress() = 0;
    // Call `progress` first. Nothing if the system does not answer just now.
    virtual std::optional<ThreadFacts> read_facts() = 0;
    // After `read_facts` has found the thread blocked. The copy is good if `progress` has not changed after it.
    virtual Copied copy_stack(StackCopy& copy) = 0;
    // Gives back what only made `read_facts` cheaper.
    virtual void rest() {}
};

// For the one thread that opened it. It must outlive its probes.
class ThreadProbes {
public:
    using IsWanted = std::function<bool(Pid)>;
    using Add = std::function<void(Pid, std::unique_ptr<ThreadProbe>)>;

    virtual ~ThreadProbes() = default;

    // Offers the threads that have started since the last call, and perhaps older ones too.
    virtual void find_new(const IsWanted& is_wanted, const Add& add) = 0;
};

Expected<std::unique_ptr<ThreadProbes>> open_thread_probes();

// Why a system answers `Copied::refused`, and the cure.
extern const char* const refused_stack_notice;

}  // namespace clrscope::agent
