// What Windows tells about a process and its threads.
#include "base/process.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "base/command_line.h"
#include "base/windows/handle.h"
#include "base/windows/wide.h"
// These need windows.h first.
#include <tlhelp32.h>
#include <winternl.h>

namespace clrscope {
namespace {

Descriptor open_process(Pid pid, DWORD access = 0) {
    return owning(
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | access, FALSE, pid == 0 ? GetCurrentProcessId() : pid));
}

uint64_t nanoseconds_of(FILETIME time) { return std::bit_cast<uint64_t>(time) * 100; }

PROCESS_BASIC_INFORMATION basics_of(const Descriptor& process) {
    PROCESS_BASIC_INFORMATION basics{};
    NtQueryInformationProcess(handle_of(process), ProcessBasicInformation, &basics, sizeof basics, nullptr);
    return basics;
}

// RTL_USER_PROCESS_PARAMETERS, of which winternl.h stops at the command line. A 32-bit process has these too.
struct StartParameters {
    RTL_USER_PROCESS_PARAMETERS declared;
    const wchar_t* environment;
    uint8_t between[0x3F0 - 0x88];  // NOLINT(modernize-avoid-c-arrays)
    size_t environment_size;
};

// `choose` gives the address and the size in bytes of one text among the parameters.
std::string parameter_of(Pid pid, const std::function<std::pair<const void*, size_t>(const StartParameters&)>& choose) {
    constexpr size_t largest = size_t{16} << 20;
    const Descriptor process = open_process(pid, PROCESS_VM_READ);
    const auto read = [&](const void* address, void* into, size_t size) {
        return ReadProcessMemory(handle_of(process), address, into, size, nullptr) != 0;
    };
    PEB block{};
    StartParameters parameters{};
    if (!read(basics_of(process).PebBaseAddress, &block, sizeof block) ||
        !read(block.ProcessParameters, &parameters, sizeof parameters)) {
        return {};
    }
    const auto [address, size] = choose(parameters);
    std::wstring text(std::min(size, largest) / sizeof(wchar_t), L'\0');
    return read(address, text.data(), text.size() * sizeof(wchar_t)) ? utf8_of(text) : "";
}

template <class Handle>
uint64_t cpu_ns_of(BOOL(WINAPI* get_times)(HANDLE, FILETIME*, FILETIME*, FILETIME*, FILETIME*), Handle handle) {
    FILETIME created{}, exited{}, kernel{}, user{};
    get_times(handle, &created, &exited, &kernel, &user);
    return nanoseconds_of(kernel) + nanoseconds_of(user);
}

}  // namespace

bool has_own_ids(Pid /*pid*/) { return false; }
Pid own_id_of(Pid pid) { return pid; }

Pid current_process_id() { return static_cast<Pid>(GetCurrentProcessId()); }

std::vector<Pid> process_ids() {
    std::vector<Pid> ids;
    const Descriptor list = owning(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    PROCESSENTRY32W entry{sizeof entry};
    for (BOOL more = Process32FirstW(handle_of(list), &entry); more; more = Process32NextW(handle_of(list), &entry)) {
        if (entry.th32ProcessID != 0) ids.push_back(static_cast<Pid>(entry.th32ProcessID));
    }
    return ids;
}

std::vector<Pid> thread_ids_of(Pid pid) {
    std::vector<Pid> ids;
    const DWORD owner = pid == 0 ? GetCurrentProcessId() : pid;
    const Descriptor list = owning(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
    THREADENTRY32 entry{sizeof entry};
    for (BOOL more = Thread32First(handle_of(list), &entry); more; more = Thread32Next(handle_of(list), &entry)) {
        if (entry.th32OwnerProcessID == owner) ids.push_back(static_cast<Pid>(entry.th32ThreadID));
    }
    return ids;
}

// Without leave to read the process's memory, its file is all that is known.
std::vector<std::string> command_line_of(Pid pid) {
    const std::string line = pid == 0 ? utf8_of(GetCommandLineW()) : parameter_of(pid, [](auto& parameters) {
        return std::pair(parameters.declared.CommandLine.Buffer, parameters.declared.CommandLine.Length);
    });
    if (!line.empty()) return words_of_windows_command(line);
    const std::string file = executable_of(pid);
    return file.empty() ? std::vector<std::string>() : std::vector{file};
}

std::vector<std::string> environment_of(Pid pid) {
    const std::string block = parameter_of(
        pid, [](auto& parameters) { return std::pair(parameters.environment, parameters.environment_size); });
    return split(block.substr(0, block.find(std::string(2, '\0'))), '\0');
}

std::string executable_of(Pid pid) {
    std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
    auto size = static_cast<DWORD>(path.size());
    return QueryFullProcessImageNameW(handle_of(open_process(pid)), 0, path.data(), &size) ? utf8_of(path.c_str()) : "";
}

// MinGW and the SDK name that field differently.
Pid parent_of(Pid pid) {
    return static_cast<Pid>(std::bit_cast<std::array<uintptr_t, 6>>(basics_of(open_process(pid))).back());
}

std::chrono::milliseconds age_of(Pid pid) {
    FILETIME created{}, unused{}, now{};
    GetProcessTimes(handle_of(open_process(pid)), &created, &unused, &unused, &unused);
    GetSystemTimeAsFileTime(&now);
    return std::chrono::milliseconds((std::bit_cast<int64_t>(now) - std::bit_cast<int64_t>(created)) / 10'000);
}

bool is_running(Pid pid) {
    const Descriptor process = open_process(pid, SYNCHRONIZE);
    return process ? WaitForSingleObject(handle_of(process), 0) == WAIT_TIMEOUT : errno == EACCES;
}

std::string thread_name_of(Pid pid, Pid thread) {
    if (pid == thread) return {};  // unlike on Linux, no thread has its process's id
    // Windows 10 has it from version 1607 on.
    static const auto describe =
        system_function<HRESULT WINAPI(HANDLE, wchar_t**)>(L"kernelbase", "GetThreadDescription");
    const Descriptor opened = owning(OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, thread));
    wchar_t* name = nullptr;
    if (!describe || !opened || FAILED(describe(handle_of(opened), &name))) return {};
    const std::unique_ptr<void, decltype(&LocalFree)> owned_name(name, LocalFree);
    return utf8_of(name);
}

// A process whose threads are in several groups of processors has no mask.
uint32_t usable_processors() {
    DWORD_PTR own = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    return own != all ? std::popcount(own) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uint64_t process_cpu_ns() { return cpu_ns_of(GetProcessTimes, GetCurrentProcess()); }
uint64_t thread_cpu_ns() { return cpu_ns_of(GetThreadTimes, GetCurrentThread()); }

std::string environment_variable(const char* name) {
    std::wstring value(UNICODE_STRING_MAX_CHARS, L'\0');
    GetEnvironmentVariableW(wide_of(name).c_str(), value.data(), static_cast<DWORD>(value.size()));
    return utf8_of(value.c_str());
}

void set_environment_variable(const std::string& name, const std::string& value) {
    SetEnvironmentVariableW(wide_of(name).c_str(), wide_of(value).c_str());
}

int last_error() { return static_cast<int>(GetLastError()); }
void set_last_error(int error) { SetLastError(error); }

std::tm local_time(std::time_t time) {
    std::tm parts{};
    localtime_s(&parts, &time);
    return parts;
}

}  // namespace clrscope
