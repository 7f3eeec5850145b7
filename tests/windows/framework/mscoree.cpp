// Stands in for .NET Framework's mscoree.dll in a process that holds versions 2 and 4. It shares no declaration with
// the product. AttachProfiler prints what it is given, and answers with the hexadecimal code in ATTACH_ANSWER.
#include <objbase.h>

#include <cstdio>
#include <cstdlib>
#include <cwchar>

namespace {

constexpr GUID meta_host_class{0x9280188d, 0xe8e, 0x4867, {0xb3, 0xc, 0x7f, 0xa8, 0x38, 0x84, 0xe8, 0xde}};
constexpr GUID meta_host_id{0xd332db9e, 0xb9b3, 0x4125, {0x82, 0x07, 0xa1, 0x48, 0x84, 0xf5, 0x32, 0x16}};
constexpr GUID runtime_info_id{0xbd39d1d2, 0xba2f, 0x486a, {0x89, 0xb0, 0xb4, 0xb0, 0xcb, 0x46, 0x68, 0x91}};
constexpr GUID profiling_class{0xbd097ed8, 0x733e, 0x43fe, {0x8e, 0xd7, 0xa9, 0x5f, 0xf9, 0xa8, 0x44, 0x8c}};
constexpr GUID profiling_id{0xb349abe3, 0xb56f, 0x4689, {0xbf, 0xcd, 0x76, 0xbf, 0x39, 0xd8, 0x88, 0xea}};

DWORD listed_process = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are Microsoft's

// Not in the unnamed namespace, where the compiler may drop slots that nothing here calls.
namespace stand_in {

template <class Interface>
struct Lasting : Interface {
    HRESULT WINAPI QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
    ULONG WINAPI AddRef() override { return 2; }
    ULONG WINAPI Release() override { return 1; }
};

struct Profiling : Lasting<IUnknown> {
    virtual HRESULT WINAPI AttachProfiler(DWORD pid, DWORD timeout, const CLSID* id, LPCWSTR path, void* data,
                                          UINT size) {
        if (pid != listed_process || !id || !path || std::wcslen(path) >= MAX_PATH || (!data && size != 0))
            return E_INVALIDARG;
        char text[4 * MAX_PATH];
        WideCharToMultiByte(CP_UTF8, 0, path, -1, text, sizeof text, nullptr, nullptr);
        std::printf("attach %lu %08lx %s [%.*s]\n", timeout, id->Data1, text, static_cast<int>(size),
                    data ? static_cast<char*>(data) : "");
        std::fflush(stdout);
        const char* const answer = std::getenv("ATTACH_ANSWER");
        return answer ? static_cast<HRESULT>(std::strtoul(answer, nullptr, 16)) : S_OK;
    }
} profiling;

struct RuntimeInfo : Lasting<IUnknown> {
    explicit RuntimeInfo(const wchar_t* name) : version(name) {}

    HRESULT WINAPI QueryInterface(REFIID id, void** out) override {
        *out = id == runtime_info_id ? this : nullptr;
        return *out ? S_OK : E_NOINTERFACE;
    }
    virtual HRESULT WINAPI GetVersionString(LPWSTR buffer, DWORD* size) {
        if (*size <= std::wcslen(version)) return HRESULT_FROM_WIN32(ERROR_INSUFFICIENT_BUFFER);
        *size = static_cast<DWORD>(std::wcslen(version) + 1);
        std::wmemcpy(buffer, version, *size);
        return S_OK;
    }
    virtual HRESULT WINAPI GetRuntimeDirectory() { return E_NOTIMPL; }
    virtual HRESULT WINAPI IsLoaded() { return E_NOTIMPL; }
    virtual HRESULT WINAPI LoadErrorString() { return E_NOTIMPL; }
    virtual HRESULT WINAPI LoadLibrary() { return E_NOTIMPL; }
    virtual HRESULT WINAPI GetProcAddress() { return E_NOTIMPL; }
    virtual HRESULT WINAPI GetInterface(REFCLSID kind, REFIID id, void** out) {
        *out = version[1] == L'4' && kind == profiling_class && id == profiling_id ? &profiling : nullptr;
        return *out ? S_OK : CLASS_E_CLASSNOTAVAILABLE;
    }

    const wchar_t* version;
} runtimes[]{RuntimeInfo(L"v2.0.50727"), RuntimeInfo(L"v4.0.30319")};

struct Runtimes : Lasting<IEnumUnknown> {
    HRESULT WINAPI Next(ULONG, IUnknown** out, ULONG* count) override {
        *count = next < (std::getenv("ONLY_VERSION_2") ? 1 : 2) ? 1 : 0;
        if (*count != 0) *out = &runtimes[next++];
        return *count != 0 ? S_OK : S_FALSE;
    }
    HRESULT WINAPI Skip(ULONG) override { return E_NOTIMPL; }
    HRESULT WINAPI Reset() override { return E_NOTIMPL; }
    HRESULT WINAPI Clone(IEnumUnknown**) override { return E_NOTIMPL; }

    int next = 0;
} loaded;

struct MetaHost : Lasting<IUnknown> {
    virtual HRESULT WINAPI GetRuntime() { return E_NOTIMPL; }
    virtual HRESULT WINAPI GetVersionFromFile() { return E_NOTIMPL; }
    virtual HRESULT WINAPI EnumerateInstalledRuntimes() { return E_NOTIMPL; }
    virtual HRESULT WINAPI EnumerateLoadedRuntimes(HANDLE process, IEnumUnknown** out) {
        listed_process = GetProcessId(process);
        loaded.next = 0;
        *out = &loaded;
        return listed_process != 0 ? S_OK : E_HANDLE;
    }
} meta_host;

}  // namespace stand_in

extern "C" __declspec(dllexport) HRESULT WINAPI CLRCreateInstance(REFCLSID kind, REFIID id, void** out) {
    *out = kind == meta_host_class && id == meta_host_id ? &stand_in::meta_host : nullptr;
    return *out ? S_OK : CLASS_E_CLASSNOTAVAILABLE;
}

// NOLINTEND(readability-identifier-naming)
