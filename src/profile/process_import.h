// Adds the records of one process to a Profile.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "profile/profile.h"
#include "symbols/symbol_files.h"

namespace clrscope::profile {

int64_t nanoseconds_of(recording::Time time);

// Turns one process's ids into the Profile's indexes. The reader has checked that every id is defined.
class ProcessImport {
public:
    ProcessImport(Profile& profile, size_t& definition_bytes)
        : profile_(profile), index_(profile.processes.size()), definition_bytes_(definition_bytes) {
        profile.processes.push_back({.source = static_cast<Index>(profile.sources.size())});
    }

    bool is_within_limits() const { return within_limits_ && definition_bytes_ <= most_definition_bytes; }

    Index process_index() const { return index_; }
    const std::vector<Index>& stacks_by_id() const { return stacks_; }

    void add(const recording::ProcessRecord& record);
    void add(const recording::SamplingRecord& record) { process().sampling = record; }
    void add(const recording::TracingRecord& record) { process().tracing = record; }

    void add(const recording::ModuleRecord& record);
    void add(const recording::SymbolRecord& record);
    void add(const recording::ThreadRecord& record);
    void add(const recording::MethodRecord& record);
    void add(const recording::FrameRecord& record);
    void add(const recording::StacksRecord& record);
    void add(const recording::SampleRecord& record);
    void add(const recording::LossRecord& record);
    void add(const recording::NoticeRecord& record);
    void add(const recording::UsageRecord& record);
    void add(const recording::EndRecord& record);
    void add(const recording::EventsRecord& record) { process().events = record; }
    void add(const recording::CollectionRecord& record);
    void add(const recording::CompilationRecord& record);
    void add(const recording::FreedRecord& record);
    void add(const recording::LineRecord& record);
    void add(const recording::PeriodRecord& record) { process().period = record; }

    // A trace tells of a path again and again, and has one sample for it here.
    void add_traced_paths();

    // Adds a sample for each object that has not been freed, and gives the process its `live_heap`.
    void add_live_objects();

    // For a live view, which would otherwise grow for ever. Earlier changes of the heap become one.
    void forget_runtime_work_before(uint64_t unix_ns);

    // Last, because a symbol may come after the frames that it names.
    void name_native_functions(symbols::SymbolFiles& files);

private:
    using NativePlace = std::pair<recording::Id, uint64_t>;

    struct TracedPath {
        Index thread = 0;
        recording::Id stack = 0;
        uint64_t calls = 0;
        uint64_t self_ns = 0;
    };

    struct LiveObject {
        Sample sample;
        uint64_t bytes = 0;
        int64_t age_ns = 0;  // at the process's start
    };

    struct HeapChange {
        int64_t time_ns = 0;
        int64_t bytes = 0;
    };

    void add_events(const recording::SampleRecord& record);
    void add_to_path(const recording::SampleRecord& record);

    Process& process() { return profile_.processes[index_]; }

    void count_last_function();

    int64_t reach(recording::Time time);

    Index function_of(const recording::FrameRecord& frame);
    Index inlined_copy_of(Index function);

    Profile& profile_;
    Index index_;
    size_t& definition_bytes_;  // of the whole file
    bool within_limits_ = true;
    // Ids count from 1, so each of these starts with an entry for "none".
    std::vector<recording::ModuleRecord> modules_{recording::ModuleRecord{}};
    std::vector<Index> methods_{0};
    std::vector<Index> frames_{0};
    std::vector<Index> stacks_{empty_stack};
    std::unordered_map<recording::Id, Index> threads_;
    std::map<NativePlace, Index> native_functions_;
    std::map<NativePlace, std::string> symbols_;
    std::map<FrameKind, Index> bracketed_functions_;
    std::map<std::string, Index> type_functions_;
    std::unordered_map<Index, Index> inlined_functions_;
    std::unordered_map<std::string, Index> files_;
    std::map<uint64_t, LiveObject> live_objects_;
    std::vector<HeapChange> heap_changes_;
    std::map<std::string, size_t> losses_;
    std::set<std::string> notices_;
    std::vector<TracedPath> paths_;
    std::unordered_map<uint64_t, size_t> path_indexes_;
};

}  // namespace clrscope::profile
