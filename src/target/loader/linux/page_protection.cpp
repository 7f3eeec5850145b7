// The protection of one page on Linux.
#include "target/loader/page_protection.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "base/file.h"
#include "base/linux/proc.h"
#include "base/process.h"

namespace clrscope::loader {
namespace {

std::optional<int> protection_at(uintptr_t address) {
    // Each line begins: START-END rwxp
    for (const std::string& line : split(read_file(proc_path(0, "maps")).value_or(""), '\n')) {
        char* rest = nullptr;
        const uintptr_t start = std::strtoull(line.c_str(), &rest, 16);
        const uintptr_t end = std::strtoull(rest + 1, &rest, 16);
        if (address < start || address >= end) continue;
        return PROT_READ | (rest[2] == 'w' ? PROT_WRITE : 0) | (rest[3] == 'x' ? PROT_EXEC : 0);
    }
    return std::nullopt;
}

}  // namespace

bool protect_page_at(uintptr_t address, int protection) {
    return mprotect(reinterpret_cast<void*>(address - address % getpagesize()), 1, protection) == 0;
}

std::optional<int> make_page_writable(uintptr_t address) {
    const auto protection = protection_at(address);
    return protection && protect_page_at(address, *protection | PROT_WRITE) ? protection : std::nullopt;
}

}  // namespace clrscope::loader
