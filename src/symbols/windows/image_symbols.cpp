// The symbols of one PE file, as DbgHelp reads them: those of its PDB, or else its exports.
#include "symbols/windows/image_symbols.h"

#include <windows.h>
// After windows.h, which it needs.
#include <dbghelp.h>

#include <array>
#include <filesystem>
#include <mutex>

#include "base/windows/wide.h"

namespace clrscope::symbols {
namespace {

// Each file has a session of its own, named by the object's address, so all can pretend to be loaded here.
constexpr DWORD64 pretended_base = 0x1000'0000;
// SymTagFunction, of a header that only Visual Studio has.
constexpr ULONG function_tag = 5;

// All of DbgHelp is for one thread at a time.
std::mutex dbghelp_mutex;

}  // namespace

ImageSymbols::ImageSymbols(const std::string& path) {
    const std::wstring file = wide_of(path);
    const std::scoped_lock lock(dbghelp_mutex);
    // Only the file's folder is searched: a symbol server would hold up a recording, and the PDB's path in the file
    // could name any server.
    SymSetOptions(SYMOPT_UNDNAME | SYMOPT_IGNORE_NT_SYMPATH | SYMOPT_IGNORE_CVREC | SYMOPT_FAIL_CRITICAL_ERRORS |
                  SYMOPT_NO_PROMPTS);
    has_session_ = SymInitializeW(this, std::filesystem::path(file).parent_path().c_str(), FALSE) != FALSE;
    if (has_session_) SymLoadModuleExW(this, nullptr, file.c_str(), nullptr, pretended_base, 0, nullptr, 0);
}

ImageSymbols::~ImageSymbols() {
    const std::scoped_lock lock(dbghelp_mutex);
    if (has_session_) SymCleanup(this);
}

std::optional<std::string> ImageSymbols::name_of_function_at(uint64_t start) {
    // The name runs on past the end of the first.
    std::array<SYMBOL_INFOW, 2 + MAX_SYM_NAME * sizeof(WCHAR) / sizeof(SYMBOL_INFOW)> room{};
    SYMBOL_INFOW& found = room.front();
    found.SizeOfStruct = sizeof found;
    found.MaxNameLen = MAX_SYM_NAME;
    DWORD64 distance = 0;
    const std::scoped_lock lock(dbghelp_mutex);
    if (!has_session_ || !SymFromAddrW(this, pretended_base + start, &distance, &found)) return std::nullopt;
    // The size of any other kind of symbol is a guess: the distance to the next one.
    const bool is_inside = found.Tag == function_tag && distance < found.Size;
    if (distance != 0 && !is_inside) return std::nullopt;
    return utf8_of(found.Name);
}

}  // namespace clrscope::symbols
