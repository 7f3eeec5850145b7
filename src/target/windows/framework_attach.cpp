// Asks .NET Framework in a running process to load a profiler. MinGW has no metahost.h, so the slots are declared here.
#include "target/windows/framework_attach.h"

#include <windows.h>

#include <array>
#include <memory>
#include <string_view>

#include "clrscope/com_ptr.h"
#include "clrscope/text.h"

namespace clrscope::target {
namespace {

using com::Method;
using UnusedSlot = void*;

struct EnumUnknownSlots : com::IUnknown {
    Method<uint32_t, com::Object**, uint32_t*> next;
};

struct MetaHostSlots : com::IUnknown {
    static constexpr Guid class_id{"9280188D-0E8E-4867-B30C-7FA83884E8DE"};
    static constexpr Guid iid{"D332DB9E-B9B3-4125-8207-A14884F53216"};
    std::array<UnusedSlot, 3> earlier;
    Method<HANDLE, com::Object**> enumerate_loaded_runtimes;
};

struct RuntimeInfoSlots : com::IUnknown {
    static constexpr Guid iid{"BD39D1D2-BA2F-486A-89B0-B4B0CB466891"};
    Method<char16_t*, uint32_t*> get_version_string;
    std::array<UnusedSlot, 5> between;
    Method<const Guid*, const Guid*, com::Object**> get_interface;
};

struct ProfilingSlots : com::IUnknown {
    static constexpr Guid class_id{"BD097ED8-733E-43FE-8ED7-A95FF9A8448C"};
    static constexpr Guid iid{"B349ABE3-B56F-4689-BFCD-76BF39D888EA"};
    Method<uint32_t, uint32_t, const Guid*, const char16_t*, const void*, uint32_t> attach_profiler;
};

// The runtime waits no less, whatever it is told.
constexpr uint32_t attach_timeout_ms = 10'000;
constexpr size_t longest_profiler_path = 259;
constexpr auto attach_timed_out = static_cast<HResult>(0x800705B4);
constexpr auto privilege_not_held = static_cast<HResult>(0x80070522);

Failure framework_denies_access() {
    return {"it belongs to another user, or runs elevated", "Run clrscope as that user, or as an administrator."};
}

Failure hosting_failure(const std::string& step, HResult code) {
    if (code == HResult::access_denied) return framework_denies_access();
    return {".NET Framework could not " + step + ": " + to_string(code),
            "Try again, or launch the program under clrscope."};
}

// The library stays loaded, as it loads a runtime, which cannot leave.
Expected<ComPtr<MetaHostSlots>> open_metahost() {
    using Create = HResult(WINAPI*)(const Guid*, const Guid*, com::Object**);
    const HMODULE library = LoadLibraryExW(L"mscoree.dll", nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    const FARPROC entry = library ? GetProcAddress(library, "CLRCreateInstance") : nullptr;
    if (!entry) return fail("this system has no .NET Framework 4", "Install .NET Framework 4.6.2 or later.");
    com::Object* host = nullptr;
    const auto create = reinterpret_cast<Create>(reinterpret_cast<void (*)()>(entry));
    const HResult code = create(&MetaHostSlots::class_id, &MetaHostSlots::iid, &host);
    if (failed(code)) return fail(hosting_failure("open its hosting interface", code));
    return ComPtr<MetaHostSlots>::adopt(host);
}

bool is_version_4(const ComPtr<RuntimeInfoSlots>& runtime) {
    std::array<char16_t, 64> version{};
    auto size = static_cast<uint32_t>(version.size());
    return !failed(runtime.call(&RuntimeInfoSlots::get_version_string, version.data(), &size)) &&
           std::u16string_view(version.data()).starts_with(u"v4.");
}

// A process can hold version 2 beside it.
Expected<ComPtr<RuntimeInfoSlots>> version_4_in(const ComPtr<MetaHostSlots>& host, uint32_t pid) {
    const HANDLE opened = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, pid);
    if (!opened && GetLastError() == ERROR_ACCESS_DENIED) return fail(framework_denies_access());
    if (!opened) return fail("it exited", "Launch the program under clrscope instead.");
    const std::unique_ptr<void, decltype(&CloseHandle)> process(opened, CloseHandle);

    com::Object* found = nullptr;
    const HResult code = host.call(&MetaHostSlots::enumerate_loaded_runtimes, opened, &found);
    if (failed(code)) return fail(hosting_failure("list its runtimes", code));
    const auto runtimes = ComPtr<EnumUnknownSlots>::adopt(found);
    for (uint32_t count = 0; runtimes.call(&EnumUnknownSlots::next, 1U, &found, &count) == HResult::ok;) {
        const auto runtime = ComPtr<com::IUnknown>::adopt(found).query_interface<RuntimeInfoSlots>();
        if (runtime && is_version_4(*runtime)) return *runtime;
    }
    return fail("it has not loaded .NET Framework 4", "Run it on .NET Framework 4.6.2 or later.");
}

// What says nothing about the profiler is explained here.
Expected<HResult> framework_answer(HResult code) {
    if (code == HResult::access_denied || code == privilege_not_held) return fail(framework_denies_access());
    if (code == HResult::ipc_failed || code == HResult::profilee_process_not_found)
        return fail("it is exiting", "Launch the program under clrscope instead.");
    if (code == attach_timed_out) {
        return fail("it does not answer",
                    "Its finalizer thread takes the request. If that is blocked, or a debugger holds the program, let "
                    "it run and try again.");
    }
    if (code == HResult::profilee_incompatible_with_trigger) {
        return fail("it runs another build of .NET Framework than the one that is installed",
                    "Restart the program, which an update of Windows has left behind.");
    }
    return code;
}

}  // namespace

Expected<HResult> attach_through_metahost(uint32_t pid, const Guid& class_id, const std::string& path,
                                          const std::string& client_data) {
    const std::u16string wide_path = to_utf16(path);
    if (wide_path.size() > longest_profiler_path)
        return fail(".NET Framework takes no path as long as " + path, "Move it to a path of under 260 characters.");
    const auto host = open_metahost();
    if (!host) return fail(host.error());
    const auto runtime = version_4_in(*host, pid);
    if (!runtime) return fail(runtime.error());

    com::Object* profiling = nullptr;
    const HResult code =
        runtime->call(&RuntimeInfoSlots::get_interface, &ProfilingSlots::class_id, &ProfilingSlots::iid, &profiling);
    if (failed(code)) return fail(hosting_failure("open its interface for profilers", code));
    const void* const data = client_data.empty() ? nullptr : client_data.data();
    return framework_answer(ComPtr<ProfilingSlots>::adopt(profiling).call(
        &ProfilingSlots::attach_profiler, pid, attach_timeout_ms, &class_id, wide_path.c_str(), data,
        static_cast<uint32_t>(client_data.size())));
}

}  // namespace clrscope::target
