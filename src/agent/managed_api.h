// The functions behind the ClrScope assembly. managed/ClrScope/Agent.cs declares the same table.
#pragma once

#include <atomic>
#include <cstdint>

namespace clrscope::agent {

// Where the calling thread is in its call tree.
struct ApiPosition {
    uint64_t root;
    uint64_t path;
    uint64_t path_calls;
    double elapsed_ns;  // since its first traced call
    double callee_probe_ns;
    double caller_probe_ns;
};

struct ApiRow {
    uint64_t path;
    uint64_t calls;
    double self_ns;  // with the probes' time
    uint32_t depth;
    uint32_t method;
};

// An assembly and an agent of different releases must get along: functions are only added, at the end, and each
// addition raises the version.
struct ApiTable {
    uint64_t version;
    std::atomic<uint64_t> recording;  // another number for each, and 0 between them
    void (*pause)() noexcept;
    void (*resume)() noexcept;
    // 0 if calls are not being traced.
    int32_t (*locate)(ApiPosition* position) noexcept;
    // A path of the calling thread and all under it, depth first. Gives how many rows there are, even if fewer fit.
    int32_t (*read_paths)(uint64_t path, ApiRow* rows, int32_t capacity) noexcept;
    // "MVID TOKEN NAME" in UTF-8, with the token in decimal. Gives its length, even if less fits.
    int32_t (*describe)(uint32_t method, char* text, int32_t capacity) noexcept;
};

const ApiTable& api_table();
void open_api_for_recording();
void close_api();

}  // namespace clrscope::agent
