// _dl_find_object of glibc 2.35, with which a throw finds the unwind table of an address.
#include <dlfcn.h>
#include <link.h>

#include <cstdint>
#include <span>

#include "old_glibc/newer_function.h"

namespace clrscope {

int find_object(void* address, dl_find_object* found) __asm__("_dl_find_object");

namespace {

auto* const glibc_find_object = newer_function<decltype(find_object)>("_dl_find_object");

struct TableSearch {
    uintptr_t address = 0;
    uintptr_t table = 0;
};

int search_object(dl_phdr_info* object, size_t /*size*/, void* data) {
    auto& search = *static_cast<TableSearch*>(data);
    bool holds_address = false;
    search.table = 0;
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
        const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
        if (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz) holds_address = true;
        if (segment.p_type == PT_GNU_EH_FRAME) search.table = start;
    }
    return holds_address ? 1 : 0;
}

}  // namespace

int find_object(void* address, dl_find_object* found) {
    if (glibc_find_object) return glibc_find_object(address, found);
    TableSearch search{.address = reinterpret_cast<uintptr_t>(address)};
    if (dl_iterate_phdr(search_object, &search) == 0) return -1;
    *found = {.dlfo_eh_frame = reinterpret_cast<void*>(search.table)};  // libgcc reads nothing else
    return 0;
}

}  // namespace clrscope
