// Starts a command on Windows.
#include "target/child.h"

#include "base/command_line.h"
#include "base/windows/handle.h"
#include "base/windows/wide.h"

namespace clrscope::target {

Expected<Child> Child::start(std::vector<std::string> command, const Invocation& invocation,
                             const Signals& /*signals*/) {
    if (command[0].ends_with(".dll")) {
        return fail("cannot start " + command[0] + ": it is a library",
                    "Start an assembly with dotnet: " + invocation + " -- dotnet " + windows_argument(command[0]));
    }
    std::wstring line = wide_of(windows_command(command));
    STARTUPINFOW start{sizeof start};
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION started{};
    constexpr DWORD elevation_required = 740;  // MinGW has no name for it
    if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &started)) {
        const bool needs_elevation = GetLastError() == elevation_required;
        copy_last_error_to_errno();
        if (needs_elevation)
            return fail("cannot start " + command[0] + ": it runs only elevated", "Run clrscope as an administrator.");
        return fail("cannot start " + command[0] + ": " + system_reason(errno),
                    "After -- give a program. Start a script with its shell: " + invocation + " -- cmd /c build.cmd");
    }
    CloseHandle(started.hThread);
    Child child;
    child.pid_ = static_cast<Pid>(started.dwProcessId);
    child.process_ = owning(started.hProcess);
    return child;
}

// The console has told each of its processes.
void Child::pass_on(Interrupt /*interrupt*/) const {}

std::optional<int> Child::exit_code() {
    DWORD code = 0;
    if (!exit_code_ && WaitForSingleObject(handle_of(process_), 0) == WAIT_OBJECT_0 &&
        GetExitCodeProcess(handle_of(process_), &code)) {
        exit_code_ = static_cast<int>(code);
    }
    return exit_code_;
}

}  // namespace clrscope::target
