// Windows's console, and the quoting of its shells.
#include "cli/console.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/command_line.h"
#include "base/process.h"
#include "base/windows/handle.h"
#include "base/windows/wide.h"
#include "cli/terminal.h"
// It needs windows.h first.
#include <winternl.h>

namespace clrscope::cli {
namespace {

HANDLE handle_of(Stream stream) {
    return GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

// Windows has no wcwidth, but these classes follow the same tables closely.
int columns_of_letter(wchar_t letter) {
    WORD kind = 0, form = 0;
    GetStringTypeW(CT_CTYPE1, &letter, 1, &kind);
    GetStringTypeW(CT_CTYPE3, &letter, 1, &form);
    if ((kind & C1_CNTRL) != 0 || letter == 0x2028 || letter == 0x2029) return -1;
    if ((form & C3_NONSPACING) != 0 && (form & C3_ALPHA) == 0) return 0;
    const bool is_hangul = letter >= 0xac00 && letter <= 0xd7a3;
    const bool is_wide = is_hangul || (form & (C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA)) != 0;
    return is_wide && (form & C3_HALFWIDTH) == 0 ? 2 : 1;
}

}  // namespace

// Windows gives `main` its arguments in the user's code page, which lacks most letters.
std::vector<std::string> arguments_after_program(int /*count*/, char** /*arguments*/) {
    const std::vector<std::string> words = command_line_of(0);
    return {words.begin() + 1, words.end()};
}

void prepare_streams() {
    for (const Stream stream : {Stream::output, Stream::messages}) {
        DWORD mode = 0;
        if (GetConsoleMode(handle_of(stream), &mode))
            SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

// A console that cannot take escape sequences is written to as a file is.
size_t width_of(Stream stream) {
    DWORD mode = 0;
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (!GetConsoleMode(handle_of(stream), &mode) || (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0) return 0;
    return GetConsoleScreenBufferInfo(handle_of(stream), &screen) ? screen.srWindow.Right - screen.srWindow.Left + 1
                                                                  : 80;
}

// A console gets UTF-16, so that its code page does not matter. Anything else gets the bytes as they are.
bool write_to(Stream stream, std::string_view text) {
    DWORD mode = 0, count = 0;
    if (GetConsoleMode(handle_of(stream), &mode)) {
        const std::wstring wide = wide_of(text);
        return WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(wide.size()), &count, nullptr) != 0;
    }
    for (; !text.empty(); text.remove_prefix(count)) {
        const auto size = static_cast<DWORD>(std::min<size_t>(text.size(), MAXLONG));
        if (WriteFile(handle_of(stream), std::to_address(text.begin()), size, &count, nullptr)) continue;
        const DWORD error = GetLastError();
        copy_last_error_to_errno();
        if (error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE || error == ERROR_PIPE_NOT_CONNECTED) errno = EPIPE;
        return false;
    }
    return true;
}

// To a reader, a write of nothing would look like the end, so the pipe is asked for its state.
bool has_reader_gone() {
    constexpr auto pipe_local_information = static_cast<FILE_INFORMATION_CLASS>(24);
    constexpr size_t state = 8;
    constexpr ULONG closing = 4;
    using Query = NTSTATUS NTAPI(HANDLE, IO_STATUS_BLOCK*, void*, ULONG, FILE_INFORMATION_CLASS);
    std::array<ULONG, 10> facts{};
    IO_STATUS_BLOCK status{};
    return system_function<Query>(L"ntdll", "NtQueryInformationFile")(handle_of(Stream::output), &status, facts.data(),
                                                                      sizeof facts, pipe_local_information) >= 0 &&
           facts[state] == closing;
}

Character decode_character(std::string_view text) {
    const int bytes = std::max(std::countl_one(static_cast<unsigned char>(text[0])), 1);
    std::array<wchar_t, 4> units{};
    const int count = static_cast<size_t>(bytes) > text.size()
                          ? 0
                          : MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, std::to_address(text.begin()), bytes,
                                                units.data(), static_cast<int>(units.size()));
    if (count == 0) return {};
    return {static_cast<size_t>(bytes), units[0], count == 2 ? 2 : columns_of_letter(units[0])};
}

std::string shell_quoted(std::string_view word) { return harmless(windows_argument(word)); }

// PowerShell ends a quoted text at the curled quotes too.
std::string shell_export(const std::string& name, const std::string& value) {
    std::wstring inside;
    for (const wchar_t letter : wide_of(value))
        inside.append(letter == L'\'' || (letter >= 0x2018 && letter <= 0x201b) ? 2 : 1, letter);
    return "$env:" + name + " = '" + harmless(utf8_of(inside)) + "'";
}

}  // namespace clrscope::cli
