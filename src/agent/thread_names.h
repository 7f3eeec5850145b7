// The full names of threads that were named during a recording.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "clrscope/ids.h"

namespace clrscope::agent {

class ThreadNames {
public:
    // `os_thread` is none if the thread has not started.
    void rename(ThreadId thread, OsThreadId os_thread, std::string_view name);
    void assign(ThreadId thread, OsThreadId os_thread);
    void clear();

    std::string complete(OsThreadId os_thread, std::string_view system_name);

private:
    std::mutex mutex_;
    std::unordered_map<ThreadId, std::string> of_unstarted_;
    std::unordered_map<OsThreadId, std::string> of_started_;
};

}  // namespace clrscope::agent
