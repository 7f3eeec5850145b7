// What Debian's libstdc++ and libgcc_s need beyond musl, so that they can stand in for Alpine's under the runtime.
#define _GNU_SOURCE
#include <link.h>
#include <locale.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>

char __libc_single_threaded = 0;
unsigned __cpu_model[4];

int __cpu_indicator_init(void) { return 0; }

size_t __strftime_l(char* text, size_t size, const char* format, const struct tm* time, locale_t locale) {
    return strftime_l(text, size, format, time, locale);
}

uint32_t arc4random(void) {
    uint32_t number = 0;
    if (getrandom(&number, sizeof number, 0) < 0) abort();
    return number;
}

struct FoundObject {
    uint64_t flags;
    void *start, *end, *link_map, *eh_frame_header;
};

struct Search {
    uintptr_t address;
    struct FoundObject* found;
};

static int search_module(struct dl_phdr_info* module, size_t size, void* data) {
    (void)size;
    const struct Search* search = data;
    int is_inside = 0;
    for (const Elf64_Phdr* part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++) {
        const uintptr_t start = module->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && search->address - start < part->p_memsz) is_inside = 1;
        if (part->p_type == PT_GNU_EH_FRAME) search->found->eh_frame_header = (void*)start;
    }
    if (!is_inside) search->found->eh_frame_header = NULL;
    return is_inside;
}

int _dl_find_object(void* address, struct FoundObject* found) {
    *found = (struct FoundObject){0};
    struct Search search = {(uintptr_t)address, found};
    return dl_iterate_phdr(search_module, &search) ? 0 : -1;
}

struct Destructor {
    void (*function)(void*);
    void* object;
    struct Destructor* next;
};

static pthread_key_t destructors;

static void run_destructors(void* list) {
    for (struct Destructor *each = list, *next = NULL; each; each = next) {
        next = each->next;
        each->function(each->object);
        free(each);
    }
}

__attribute__((constructor)) static void make_key(void) { pthread_key_create(&destructors, run_destructors); }

int __cxa_thread_atexit_impl(void (*function)(void*), void* object, void* module) {
    (void)module;
    struct Destructor* added = malloc(sizeof *added);
    if (!added) return -1;
    *added = (struct Destructor){function, object, pthread_getspecific(destructors)};
    return pthread_setspecific(destructors, added);
}
