// The cause and the cure for each way in which a process fails to load anybody's profiler.
#pragma once

#include "target/loader/protocol.h"
#include "target/profiler_file.h"

namespace clrscope::target {

// "app (4312)"
std::string process_label(const std::string& program, Pid pid);

// "cannot load libmine.so into app (4312): CAUSE"
Failure cannot_load(const ProfilerFile& profiler, const std::string& process, const Failure& why);

// The part after that colon, for a report of a failure.
Failure explain_report(const ProfilerFile& profiler, const loader::Report& report);

}  // namespace clrscope::target
