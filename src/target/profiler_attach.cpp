// Attaches anybody's profiler to a running process. The runtime loads it directly, and answers with an HRESULT.
#include "target/profiler_attach.h"

#include <bit>
#include <future>
#include <random>

#include "target/agent_files.h"
#include "target/attach.h"
#include "target/attach_request.h"
#include "target/inspection.h"
#include "target/load_failures.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

// Has the loader repeat the first steps inside the process, with its user, files and environment.
std::optional<loader::Report> probe_failure(Pid pid, const ProfilerFile& profiler) {
    std::random_device random;
    const Guid id = loader::probe_class_id(std::bit_cast<std::array<uint8_t, 8>>(std::array{random(), random()}));
    const Listener listener = listen_at(loader::probe_socket_name(id));
    const auto path = loader_path(platform_of(pid));
    if (!listener || !path) return std::nullopt;

    const Deadline deadline = after(longest_wait_for_answer);
    const auto answer = std::async(std::launch::async, [&] {
        if (runtime_of(pid) == RuntimeKind::framework) return attach_to_framework(pid, {id, *path}).has_value();
        return attach_profiler(connect_to_diagnostics(pid), {id, *path}, deadline).has_value();
    });
    while (answer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
        const Descriptor connection = accept_from(listener);
        if (!connection || peer_of(connection).pid != pid) continue;
        loader::send_message(connection, loader::Probe{profiler.class_id, {profiler.path}});
        const auto report = loader::receive_message<loader::Report>(connection, deadline);
        return report && failed(report->code) ? report : std::nullopt;
    }
    return std::nullopt;
}

Failure explain_attach_code(Pid pid, const ProfilerFile& profiler, HResult code, const Invocation& invocation) {
    const std::string launch = "the program here: " + invocation + " -- dotnet app.dll";
    if (code == HResult::profiler_not_attachable)
        return {"it is not attachable", "It can only start with a program. Launch " + launch};
    if (code == HResult::unsupported_for_attaching_profiler) {
        return {"it asks for event flags or calls that are not allowed after attach",
                "Leave those out when it attaches, or launch " + launch};
    }
    if (code == HResult::class_not_available) return explain_report(profiler, {loader::Step::get_class_object, code});

    // The code does not say which step gave it, and many profilers refuse a class id with a plain E_FAIL.
    if (code == module_not_found || !profiler.declares_class_id) {
        if (const auto report = probe_failure(pid, profiler)) return explain_report(profiler, *report);
    }
    if (code == module_not_found) {
        return {"the process could not open " + profiler.path,
                "Put it where that process's user can read it, at a path that the process can see. " +
                    std::string(system_words.list_dependencies)};
    }
    Failure failure = explain_report(profiler, {loader::Step::initialize, code});
    if (code == HResult::fail) {
        failure.cure =
            "The runtime gives that for event flags that are not allowed after attach, such as "
            "enable_object_allocated. If it asks for those, launch " +
            launch + "\nOtherwise see its log.";
    }
    // The probe creates no object, since a constructor can have effects.
    if (code == HResult::no_interface && !profiler.declares_class_id)
        failure.cure += "\nThe runtime also gives that for a class that does not implement ICorProfilerCallback2.";
    return failure;
}

}  // namespace

Expected<> attach_profiler_to(Pid pid, const ProfilerFile& profiler, const std::string& client_data,
                              const Invocation& invocation) {
    if (is_32_bit_on_windows(pid)) return fail(cannot_attach(pid, is_32_bit().cause, is_32_bit().cure));
    const auto code = request_attach(pid, {profiler.class_id, profiler.path, client_data}, invocation);
    if (!code) return fail(code.error());
    if (!failed(*code)) return {};
    if (*code == HResult::runtime_uninitialized || *code == HResult::not_yet_available) {
        return fail(cannot_attach(pid, "its runtime is not running", "It is starting or ending. Try again."));
    }
    if (*code == HResult::profiler_already_active) {
        if (!connect_to_resident(pid)) return fail(explain_taken_slot(pid, invocation));
        return fail(cannot_attach(pid, "clrscope's agent holds its profiler slot",
                                  "The agent stays after a recording. Restart the program, or have the profiler return "
                                  "true from load_as_notification_only."));
    }
    const std::string process = process_label(program_name(command_line_of(pid)), pid);
    return fail(cannot_load(profiler, process, explain_attach_code(pid, profiler, *code, invocation)));
}

}  // namespace clrscope::target
