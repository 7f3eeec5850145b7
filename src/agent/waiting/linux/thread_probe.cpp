// Learns from /proc what a thread is doing and where. The thread is never signalled, stopped or woken.
#include "agent/waiting/thread_probe.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string>

#include "agent/sampling/linux/cpu_clock.h"
#include "agent/sampling/linux/thread_census.h"
#include "agent/sampling/linux/thread_clocks.h"
#include "agent/waiting/linux/foreign_stack.h"
#include "agent/waiting/linux/task_files.h"
#include "base/duration.h"
#include "base/linux/proc.h"

namespace clrscope::agent {

const char* const refused_stack_notice =
    "Blocked time has no stacks, and stands under [unknown]: the program may not read its own "
    "/proc/self/task/*/syscall. Linux refuses that to a process that is not dumpable, as after setuid or setcap, and "
    "some sandboxes lack the file. Start the program without those, or as root.";

namespace {

// Opening a file costs more than reading it, so some stay open. None stays in the program's own table.
constexpr size_t most_private_task_files = 384;

struct TaskReader {
    OwnMemory memory;
    size_t files_to_spare = 0;
    std::vector<char> text = std::vector<char>(page_size);
};

class TaskFile {
public:
    TaskFile(TaskReader& reader, Pid thread, const char* name) : reader_(reader), thread_(thread), name_(name) {}
    TaskFile(const TaskFile&) = delete;
    ~TaskFile() { close(); }

    // Good until the next read of any file. If it is empty, errno says why.
    std::string_view read() {
        if (kept_) return read_from(kept_);
        const std::string path = thread_path(0, thread_, name_);
        Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
        if (!file) return {};
        if (reader_.files_to_spare == 0) return read_from(file);
        --reader_.files_to_spare;
        kept_ = std::move(file);
        return read_from(kept_);
    }

    void close() {
        if (!kept_) return;
        ++reader_.files_to_spare;
        kept_ = {};
    }

private:
    std::string_view read_from(const Descriptor& file) {
        for (std::vector<char>& text = reader_.text;; text.resize(2 * text.size())) {
            const auto size = static_cast<size_t>(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
            if (size < text.size()) return {text.data(), size};
        }
    }

    TaskReader& reader_;
    const Pid thread_;
    const char* const name_;
    Descriptor kept_;
};

class TaskProbe final : public ThreadProbe {
public:
    TaskProbe(TaskReader& reader, Pid thread) : reader_(reader), thread_(thread) {}

    std::optional<uint64_t> progress() override {
        timespec time{};
        // A clock that goes back is that of a new thread with the same id.
        if (clock_gettime(clock_id(CpuClock::exact, thread_), &time) != 0 || nanoseconds_in(time) < cpu_ns_)
            return std::nullopt;
        return cpu_ns_ = nanoseconds_in(time);
    }

    std::optional<ThreadFacts> read_facts() override {
        const uint64_t cpu_before_ns = cpu_ns_;
        const std::string schedstat(schedstat_.read());
        const uint64_t time_ns = monotonic_ns();
        auto facts = parse_task_facts(status_.read(), schedstat);
        if (!facts) return std::nullopt;
        facts->time_ns = time_ns;
        if (facts->activity == Activity::running && progress() == cpu_before_ns) facts->activity = Activity::queued;
        return facts;
    }

    Copied copy_stack(StackCopy& copy) override {
        errno = 0;
        const std::string_view text = syscall_.read();
        const bool is_refused = errno == EACCES || errno == EPERM || errno == ENOENT || errno == ENOSYS;
        if (text.empty() && is_refused && progress() && !status_.read().empty()) return Copied::refused;
        const auto place = parse_task_syscall(text);
        if (!place) return Copied::thread_woke;
        copy.registers.fill(unknown_register);
        copy.registers[stack_register] = place->stack_pointer;
        copy.registers[instruction_register] = place->instruction;
        stack_.copy_from(place->stack_pointer, reader_.memory, copy);
        return Copied::yes;
    }

    void rest() override {
        for (TaskFile* file : {&schedstat_, &status_, &syscall_}) file->close();
    }

private:
    TaskReader& reader_;
    const Pid thread_;
    uint64_t cpu_ns_ = 0;
    TaskFile schedstat_{reader_, thread_, "schedstat"};
    TaskFile status_{reader_, thread_, "status"};
    TaskFile syscall_{reader_, thread_, "syscall"};
    ForeignStack stack_{thread_};
};

class TaskProbes final : public ThreadProbes {
public:
    explicit TaskProbes(TaskReader reader) : reader_(std::move(reader)) {}

    void find_new(const IsWanted& is_wanted, const Add& add) override {
        // Twice, because a listing can skip a thread when others end.
        const bool has_changed = census_.has_changed();
        if (!std::exchange(had_changed_, has_changed) && !has_changed) return;
        for (const Pid thread : thread_ids_of(0)) {
            if (is_wanted(thread)) add(thread, std::make_unique<TaskProbe>(reader_, thread));
        }
    }

private:
    TaskReader reader_;
    ThreadCensus census_;
    bool had_changed_ = false;
};

// A look that had to wait for a processor would get it just as some thread blocks, and favour the waits that follow
// work. Since Linux 6.12 a thread that asks for short turns gets them sooner, and no more of them.
void ask_for_short_turns() {
    struct {
        uint32_t size = 48;
        uint32_t policy = 0;
        uint64_t flags = 0;
        int32_t nice = 0;
        uint32_t priority = 0;
        uint64_t turn_ns = 0;
        std::array<uint64_t, 2> unused{};
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 || attributes.policy != 0) return;
    attributes.turn_ns = 300'000;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

Expected<std::unique_ptr<ThreadProbes>> open_thread_probes() {
    // A filter may answer an unusual call by killing the process.
    const auto seccomp = status_of(0, "Seccomp");
    const bool is_unfiltered = seccomp.empty() || seccomp[0] == "0";
    if (is_unfiltered) ask_for_short_turns();
    const bool has_private_descriptors = is_unfiltered && use_private_descriptors();
    auto memory = OwnMemory::open();
    if (!memory) return fail(memory.error());
    const size_t most_files = has_private_descriptors ? most_private_task_files : 0;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return std::make_unique<TaskProbes>(
        TaskReader{std::move(*memory), std::min<size_t>(most_files, limit.rlim_cur / 32)});
}

}  // namespace clrscope::agent
