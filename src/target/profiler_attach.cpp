// Attaches anybody's profiler to a running process. The runtime loads it directly, and answers with an HRESULT.
#include "target/profiler_attach.h"

#include <algorithm>
#include <bit>
#include <future>
#include <random>

#include "channel/rendezvous.h"
#include "target/agent_files.h"
#include "target/attach.h"
#include "target/attach_request.h"
#include "target/delivery.h"
#include "target/diagnostics.h"
#include "target/inspection.h"
#include "target/load_failures.h"
#include "target/runtime_sockets.h"
#include "target/system_words.h"
#include "target/target_platform.h"

namespace clrscope::target {
namespace {

// Has the loader repeat the first steps inside the process, with its user, files and environment.
std::optional<loader::Report> probe_failure(Pid pid, const loader::Probe& probe, const Invocation& invocation) {
    std::random_device random;
    const Guid id = loader::probe_class_id(std::bit_cast<std::array<uint8_t, 8>>(std::array{random(), random()}));
    const Listener listener = listen_for(pid, loader::probe_socket_name(id));
    const auto library = loader_path(platform_of(pid));
    if (!listener || !library) return std::nullopt;

    std::optional<loader::Report> report;
    deliver_library(pid, *library, [&](const std::string& path) {
        auto answer = std::async(std::launch::async, [&] { return request_attach(pid, {id, path}, invocation); });
        while (answer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
            const Descriptor connection = accept_from(listener);
            if (!connection || peer_of(connection).pid != pid) continue;
            loader::send_message(connection, probe);
            report = loader::receive_message<loader::Report>(connection, after(longest_wait_for_answer));
            return true;
        }
        return answer.get() != module_not_found;
    });
    return report && failed(report->code) ? report : std::nullopt;
}

// The code does not say which step gave it, and many profilers refuse a class id with a plain E_FAIL.
bool is_ambiguous(const ProfilerFile& profiler, HResult code) {
    constexpr std::array clear{HResult::profiler_not_attachable, HResult::unsupported_for_attaching_profiler,
                               HResult::class_not_available,     HResult::runtime_uninitialized,
                               HResult::not_yet_available,       HResult::profiler_already_active};
    if (!failed(code) || std::ranges::count(clear, code) != 0) return false;
    return code == module_not_found || !profiler.declares_class_id;
}

// Then an agent that is there runs beside that one.
bool was_started_with_a_profiler(Pid pid) {
    const auto environment = environment_of(pid);
    const auto profiler = Guid::parse(value_in(environment, "CORECLR_PROFILER"));
    return value_in(environment, "CORECLR_ENABLE_PROFILING") == "1" && profiler &&
           *profiler != Guid(CLRSCOPE_AGENT_CLASS_ID);
}

struct Attempt {
    Expected<HResult> code = module_not_found;
    std::optional<loader::Report> report;
};

Attempt load_profiler(Pid pid, const ProfilerFile& profiler, const std::string& client_data,
                      const Invocation& invocation) {
    Attempt last;
    deliver_library(pid, profiler.path, [&](const std::string& path) {
        last = {request_attach(pid, {profiler.class_id, path, client_data}, invocation)};
        if (!last.code || !is_ambiguous(profiler, *last.code)) return true;
        last.report = probe_failure(pid, {profiler.class_id, {path}}, invocation);
        // No other place would supply what the library needs. But the linker also fails on a noexec mount.
        const bool is_its_own_fault = last.report && last.report->step == loader::Step::link &&
                                      last.report->reason.get().find("failed to map") == std::string::npos;
        return last.code != module_not_found || is_its_own_fault;
    });
    return last;
}

Failure explain_attach_code(const ProfilerFile& profiler, HResult code, const Invocation& invocation) {
    const std::string launch = "the program here: " + invocation + " -- dotnet app.dll";
    if (code == HResult::profiler_not_attachable)
        return {"it is not attachable", "It can only start with a program. Launch " + launch};
    if (code == HResult::unsupported_for_attaching_profiler) {
        return {"it asks for event flags or calls that are not allowed after attach",
                "Leave those out when it attaches, or launch " + launch};
    }
    if (code == HResult::class_not_available) return explain_report(profiler, {loader::Step::get_class_object, code});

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
    if (auto reached = wait_for_runtime(pid, invocation); !reached) return reached;
    const auto [code, report] = load_profiler(pid, profiler, client_data, invocation);
    if (!code) return fail(code.error());
    if (!failed(*code)) return {};
    if (*code == HResult::runtime_uninitialized || *code == HResult::not_yet_available) {
        return fail(cannot_attach(pid, "its runtime is not running", "It is starting or ending. Try again."));
    }
    if (*code == HResult::profiler_already_active) {
        if (!channel::connect_to_resident(pid) || was_started_with_a_profiler(pid))
            return fail(explain_taken_slot(pid, invocation));
        return fail(cannot_attach(pid, "clrscope's agent holds its profiler slot",
                                  "The agent stays after a recording. Restart the program, or have the profiler return "
                                  "true from load_as_notification_only."));
    }
    const std::string process = process_label(program_name(command_line_of(pid)), pid);
    return fail(
        cannot_load(profiler, process,
                    report ? explain_report(profiler, *report) : explain_attach_code(profiler, *code, invocation)));
}

}  // namespace clrscope::target
