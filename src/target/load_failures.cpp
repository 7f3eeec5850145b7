// The cause and the cure for each way in which a process fails to load anybody's profiler.
#include "target/load_failures.h"

#include "target/system_words.h"

namespace clrscope::target {
namespace {

Failure explain_initialization(HResult code) {
    const std::string failed_with = "its initialisation failed with " + to_string(code);
    switch (code) {
        case HResult::profiler_cancel_activation:
            return {"it declined with " + to_string(code),
                    "A profiler declines a process that it is not meant for, or a runtime that is too old for it. See "
                    "its log, or the program's standard error."};
        case HResult::no_interface:
            return {failed_with, "Most often the runtime is too old for it. Run the program on a newer .NET."};
        default:
            return {failed_with, "The profiler's own code gave that. See its log, or the program's standard error."};
    }
}

}  // namespace

std::string process_label(const std::string& program, Pid pid) {
    return program.empty() ? std::to_string(pid) : program + " (" + std::to_string(pid) + ")";
}

Failure cannot_load(const ProfilerFile& profiler, const std::string& process, const Failure& why) {
    return {"cannot load " + std::string(file_name_of(profiler.path)) + " into " + process + ": " + why.cause,
            why.cure};
}

Failure explain_report(const ProfilerFile& profiler, const loader::Report& report) {
    using loader::Step;
    const std::string reason = report.reason.get();
    switch (report.step) {
        case Step::read:
            return {"the process cannot read " + profiler.path + ": " + reason,
                    "Put it where that process's user can read it, at a path that the process can see."};
        case Step::link:
            return {"the dynamic linker says: " + reason,
                    reason.find("undefined symbol") != std::string::npos
                        ? "Link it with the library that defines that symbol. -Wl,-z,defs lists what is missing."
                        : system_words.supply_dependencies};
        case Step::find_entry_point: return explain_no_entry_point(profiler.path);
        case Step::get_class_object:
            return {"wrong class id: its DllGetClassObject refused " + to_string(profiler.class_id) + " with " +
                        to_string(report.code),
                    "Give --clsid the value that its instructions give for CORECLR_PROFILER."};
        case Step::create_instance:
            if (report.code != HResult::no_interface) break;
            return {"its class does not implement ICorProfilerCallback2",
                    "Check --clsid, and that the class's QueryInterface accepts that interface."};
        case Step::watch:
        case Step::initialize: break;
    }
    return explain_initialization(report.code);
}

}  // namespace clrscope::target
