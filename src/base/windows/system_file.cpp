// Windows's calls on files.
#include "base/system_file.h"

#include <aclapi.h>

#include <algorithm>
#include <array>

#include "base/windows/handle.h"
#include "base/windows/security.h"
#include "base/windows/wide.h"

namespace clrscope {
namespace {

// Others may read, write and remove an open file, as a recording is read while it grows.
constexpr DWORD share_everything = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr size_t most_at_once = size_t{1} << 30;

// Only the form \\?\ may be longer than 260 characters, and it takes no relative parts or slashes.
std::wstring long_path_of(const std::string& path) {
    std::wstring given = wide_of(path);
    std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), L'\0');
    full.resize(GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    if (full.size() < MAX_PATH || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return given;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Descriptor open_file(const std::string& path, DWORD access, DWORD disposition, DWORD flags = FILE_ATTRIBUTE_NORMAL,
                     SECURITY_ATTRIBUTES* security = nullptr) {
    const std::wstring wide = long_path_of(path);
    Descriptor file =
        owning(CreateFileW(wide.c_str(), access, share_everything, security, disposition, flags, nullptr));
    if (!file && errno == EACCES) {
        const DWORD attributes = GetFileAttributesW(wide.c_str());
        errno = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? EISDIR : EACCES;
    }
    return file;
}

bool succeeded(bool has_worked) {
    if (!has_worked) copy_last_error_to_errno();
    return has_worked;
}

bool is_on_disk(const Descriptor& file) { return GetFileType(handle_of(file)) == FILE_TYPE_DISK; }

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) CloseHandle(handle_of(*this));
}

bool may_read(const std::string& path) { return static_cast<bool>(open_to_read(path)); }

bool is_planted(const std::string& /*path*/) { return false; }

Descriptor open_to_read(const std::string& path) { return open_file(path, GENERIC_READ, OPEN_EXISTING); }
Descriptor open_to_write(const std::string& path) { return open_file(path, GENERIC_WRITE, OPEN_EXISTING); }

Descriptor create_file(const std::string& path, OutputFile::Readers readers) {
    if (readers == OutputFile::Readers::as_usual) return open_file(path, GENERIC_WRITE, CREATE_NEW);
    OwnerOnly security;
    if (!succeeded(static_cast<bool>(security))) return {};
    return open_file(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, security.attributes());
}

void remove_file(const std::string& path) { DeleteFileW(long_path_of(path).c_str()); }

std::optional<size_t> read_some(const Descriptor& file, std::span<uint8_t> into) {
    DWORD count = 0;
    const auto wanted = static_cast<DWORD>(std::min(into.size(), most_at_once));
    if (!succeeded(ReadFile(handle_of(file), into.data(), wanted, &count, nullptr) ||
                   GetLastError() == ERROR_BROKEN_PIPE))
        return std::nullopt;
    return count;
}

std::optional<size_t> write_some(const Descriptor& file, Bytes bytes) {
    DWORD count = 0;
    const auto size = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
    if (!succeeded(WriteFile(handle_of(file), bytes.data(), size, &count, nullptr))) return std::nullopt;
    return count;
}

bool make_empty(const Descriptor& file) { return succeeded(!is_on_disk(file) || SetEndOfFile(handle_of(file))); }

bool keep_to_owner(const Descriptor& file, const std::string& path) {
    if (!is_on_disk(file)) return true;
    OwnerOnly security;
    return succeeded(security && SetFileSecurityW(long_path_of(path).c_str(),
                                                  DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                                                  security.attributes()->lpSecurityDescriptor));
}

bool means_disk_is_full(int error) { return error == ENOSPC; }

std::optional<Descriptor> claim_if_empty(const std::string& path) {
    Descriptor claim = open_to_write(path);
    // A lock keeps everyone from the bytes under it, so it is on one that no file reaches.
    OVERLAPPED place{};
    place.OffsetHigh = MAXLONG;
    const bool is_locked =
        !LockFileEx(handle_of(claim), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) &&
        GetLastError() == ERROR_LOCK_VIOLATION;
    LARGE_INTEGER size{};
    if (is_locked || (GetFileSizeEx(handle_of(claim), &size) && size.QuadPart > 0)) return std::nullopt;
    return claim;
}

ScratchFile make_scratch_file() {
    std::array<wchar_t, MAX_PATH + 1> folder{};
    GetTempPathW(static_cast<DWORD>(folder.size()), folder.data());
    std::string path = utf8_of(folder.data()) + "clrscope-" + std::to_string(GetCurrentProcessId()) + ".tmp";
    return {open_file(path, GENERIC_WRITE, CREATE_ALWAYS, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE), path};
}

void write_to_standard_error(std::string_view text) {
    const HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    const std::wstring wide = wide_of(text);
    DWORD count = 0;
    if (!WriteConsoleW(stream, wide.data(), static_cast<DWORD>(wide.size()), &count, nullptr))
        WriteFile(stream, std::to_address(text.begin()), static_cast<DWORD>(text.size()), &count, nullptr);
}

}  // namespace clrscope
