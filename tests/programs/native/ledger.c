// Preloaded, it keeps apart the memory that one library holds and the heap that all others hold. LEDGER_OF is a part
// of that library's path. A block is the library's if the library itself called the allocator.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* block);

static _Atomic int64_t library_heap, library_mapped, other_heap;
static const char* library_name;
static _Atomic uintptr_t library_start, library_end;

__attribute__((constructor)) static void read_name(void) { library_name = getenv("LEDGER_OF"); }

static int is_in_library(void* code) {
    struct dl_find_object found;
    if (!library_end && library_name && _dl_find_object(code, &found) == 0 &&
        strstr(found.dlfo_link_map->l_name, library_name)) {
        library_start = (uintptr_t)found.dlfo_map_start;
        library_end = (uintptr_t)found.dlfo_map_end;
    }
    return (uintptr_t)code < library_end && (uintptr_t)code >= library_start;
}

// Every block has a last word more than was asked for. In the library's, it holds this.
static uintptr_t mark_of(void* block) { return (uintptr_t)block ^ 0x1ed9e21ed9e21ed9; }
static uintptr_t* last_word(void* block) { return (uintptr_t*)((char*)block + malloc_usable_size(block)) - 1; }
static size_t with_last_word(size_t size) { return size > PTRDIFF_MAX ? size : size + sizeof(uintptr_t); }

static void* enter(void* block, void* caller) {
    if (!block) return NULL;
    const int is_librarys = is_in_library(caller);
    *last_word(block) = is_librarys ? mark_of(block) : 0;
    *(is_librarys ? &library_heap : &other_heap) += (int64_t)malloc_usable_size(block);
    return block;
}

static void* strike(void* block) {
    if (block)
        *(*last_word(block) == mark_of(block) ? &library_heap : &other_heap) -= (int64_t)malloc_usable_size(block);
    return block;
}

#define CALLER __builtin_return_address(0)

void* malloc(size_t size) { return enter(__libc_malloc(with_last_word(size)), CALLER); }
void free(void* block) { __libc_free(strike(block)); }
void* memalign(size_t to, size_t size) { return enter(__libc_memalign(to, with_last_word(size)), CALLER); }
void* aligned_alloc(size_t to, size_t size) { return enter(__libc_memalign(to, with_last_word(size)), CALLER); }

void* calloc(size_t count, size_t size) {
    size_t total = 0;
    return __builtin_mul_overflow(count, size, &total) ? NULL : enter(__libc_calloc(1, with_last_word(total)), CALLER);
}

void* realloc(void* block, size_t size) { return enter(__libc_realloc(strike(block), with_last_word(size)), CALLER); }

int posix_memalign(void** block, size_t to, size_t size) {
    *block = enter(__libc_memalign(to, with_last_word(size)), CALLER);
    return *block ? 0 : ENOMEM;
}

// By their addresses, since a jump to munmap at a function's end hides who called it.
static struct {
    void* _Atomic start;
    _Atomic size_t size;
} mappings[4096];
#define MAPPINGS (sizeof mappings / sizeof *mappings)

// One that finds no room is never taken off, and so shows as growth.
static void enter_mapping(void* start, size_t size) {
    library_mapped += (int64_t)size;
    for (size_t i = 0; i < MAPPINGS; ++i) {
        void* none = NULL;
        if (!atomic_compare_exchange_strong(&mappings[i].start, &none, start)) continue;
        mappings[i].size = size;
        return;
    }
}

void* mmap(void* at, size_t size, int access, int flags, int file, off_t offset) {
    void* const start = (void*)syscall(SYS_mmap, at, size, access, flags, file, offset);
    if (start != MAP_FAILED && is_in_library(CALLER)) enter_mapping(start, size);
    return start;
}

void* mmap64(void* at, size_t size, int access, int flags, int file, off64_t offset) __attribute__((alias("mmap")));

int munmap(void* start, size_t size) {
    for (size_t i = 0; start && i < MAPPINGS; ++i) {
        if (mappings[i].start != start) continue;
        library_mapped -= (int64_t)size;
        mappings[i].size = 0;
        mappings[i].start = NULL;
    }
    return (int)syscall(SYS_munmap, start, size);
}

static int64_t resident_bytes(char* start, size_t size) {
    const size_t page = (size_t)getpagesize();
    unsigned char states[1024];
    int64_t bytes = 0;
    for (size_t done = 0; done < size; done += sizeof states * page) {
        const size_t step = size - done < sizeof states * page ? size - done : sizeof states * page;
        if (mincore(start + done, step, states) != 0) break;
        for (size_t i = 0; i * page < step; ++i) bytes += (int64_t)page * (states[i] & 1);
    }
    return bytes;
}

void ledger_read(int64_t* bytes) {
    bytes[0] = library_heap;
    bytes[1] = library_mapped;
    bytes[2] = other_heap;
    bytes[3] = 0;
    for (size_t i = 0; i < MAPPINGS; ++i) bytes[3] += resident_bytes(mappings[i].start, mappings[i].size);
}
