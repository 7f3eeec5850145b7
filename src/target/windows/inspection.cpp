// What Windows shows of another process's runtime, and how to reach that runtime.
#include "target/inspection.h"

#include <array>

#include "base/windows/handle.h"
#include "base/windows/security.h"
#include "base/windows/wide.h"
#include "target/runtime_sockets.h"
#include "target/windows/framework_attach.h"
// It needs windows.h first.
#include <psapi.h>

namespace clrscope::target {
namespace {

constexpr DWORD to_read_memory = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;

class Modules {
public:
    explicit Modules(Pid pid) : process_(owning(OpenProcess(to_read_memory, FALSE, pid))) {
        std::vector<HMODULE> modules(4096);
        DWORD size = 0;
        EnumProcessModulesEx(handle_of(process_), modules.data(), static_cast<DWORD>(modules.size() * sizeof(HMODULE)),
                             &size, LIST_MODULES_ALL);
        modules.resize(std::min(modules.size(), size / sizeof(HMODULE)));
        for (HMODULE module : modules) {
            std::array<wchar_t, MAX_PATH> name{};
            GetModuleBaseNameW(handle_of(process_), module, name.data(), static_cast<DWORD>(name.size()));
            by_name_.emplace_back(name.data(), module);
        }
    }

    HMODULE find(const wchar_t* name) const {
        for (const auto& [each, module] : by_name_) {
            if (_wcsicmp(each.c_str(), name) == 0) return module;
        }
        return nullptr;
    }

private:
    Descriptor process_;
    std::vector<std::pair<std::wstring, HMODULE>> by_name_;
};

}  // namespace

// The pipe gives away a single-file app, which has no coreclr.dll, and another user's.
std::optional<RuntimeKind> runtime_of(Pid pid) {
    if (has_diagnostics_socket(pid)) return RuntimeKind::coreclr;
    const Modules modules(pid);
    if (modules.find(L"coreclr.dll")) return RuntimeKind::coreclr;
    if (modules.find(L"clr.dll") || modules.find(L"mscorwks.dll")) return RuntimeKind::framework;
    return std::nullopt;
}

std::string user_of(Pid pid) {
    const std::string user =
        user_of_process(handle_of(owning(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid))));
    return user.empty() ? "?" : user;
}

// A machine has one .NET Framework 4, which each later one replaces.
std::string framework_version_of(Pid pid) {
    if (!Modules(pid).find(L"clr.dll")) return "2.0";
    std::array<wchar_t, 64> version{};
    DWORD size = sizeof version;
    RegGetValueW(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Microsoft\NET Framework Setup\NDP\v4\Full)", L"Version",
                 RRF_RT_REG_SZ, nullptr, version.data(), &size);
    return utf8_of(version.data());
}

Expected<HResult> attach_to_framework(Pid pid, const AttachRequest& profiler) {
    return attach_through_metahost(pid, profiler.class_id, profiler.path, profiler.client_data)
        .map_error([&](const Failure& why) { return cannot_attach(pid, why.cause, why.cure); });
}

std::optional<Failure> explain_out_of_reach(Pid pid, const Invocation& /*invocation*/) {
    if (owning(OpenProcess(to_read_memory, FALSE, pid)) || errno != EACCES) return std::nullopt;
    return cannot_attach(pid, "it belongs to another user, or runs elevated",
                         "Run clrscope as that user, or as an administrator.");
}

Failure explain_hidden_agent(Pid pid, const Invocation& /*invocation*/) {
    return cannot_attach(pid, "the agent is loaded, but its pipe cannot be opened",
                         "Run clrscope as that process's user, and in its container if it has one.");
}

// A second request finds the agent that the first has loaded, since both name one file.
bool holds_agent(Pid /*pid*/) { return false; }
Descriptor take_turn_at(Pid /*pid*/) { return {}; }
Pid outer_id_of(Pid /*pid*/, Pid own_id) { return own_id; }

}  // namespace clrscope::target
