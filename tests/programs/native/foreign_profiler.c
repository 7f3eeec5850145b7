// A profiler that owes nothing to clrscope. Its class id, VALUE-BEHAVIOUR-4000-8000-00000000F00D, says what it does.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

typedef uint32_t (*Slot)();
typedef struct {
    const Slot* table;
} Object;

enum Behaviour {
    answers_value,      // from its initialisation
    fails_to_create,    // with VALUE
    lacks_callback2,    //
    lacks_callback3,    //
    asks_for_flags,     // VALUE, and passes the runtime's answer on
    detaches,           // when the program starts a thread
    ends_the_process,   // in its initialisation, with the exit code VALUE
    declines_the_root,  // the first process in its folder
};

enum { set_event_mask = 16, request_profiler_detach = 58, monitor_threads = 0x200 };
static const uint32_t e_nointerface = 0x80004002, e_fail = 0x80004005, cancel_activation = 0x80131375;
static const uint32_t callback2_iid = 0x8A8CC829, callback3_iid = 0x4FD2ED52;

#ifdef NEEDS_VARIABLE
extern int absent_variable;
int* const uses_variable = &absent_variable;
#endif

static Guid class_id;
static Object* info;
static Object profiler;

static uint32_t succeed(void) { return 0; }

static uint32_t query_interface(Object* self, const Guid* iid, Object** out) {
    const int has = (iid->first == callback2_iid && class_id.second != lacks_callback2) ||
                    (iid->first == callback3_iid && class_id.second != lacks_callback3);
    *out = has ? self : NULL;
    return has ? 0 : e_nointerface;
}

static uint32_t initialize_for_attach(Object* self, Object* given, const uint8_t* data, uint32_t size) {
    (void)self;
    info = given;
    if (class_id.second == ends_the_process) _exit((int)class_id.first);
    if (class_id.second == asks_for_flags) return info->table[set_event_mask](info, class_id.first);
    if (class_id.second == declines_the_root && mkdir("declined", 0700) == 0) return cancel_activation;
    if (class_id.first != 0) return class_id.first;

    fprintf(stderr, "foreign: %d initialised %s %s data=", getpid(), getenv("CORECLR_PROFILER_PATH") ?: "-",
            getenv("CORECLR_PROFILER_PATH_64") ?: "-");
    for (uint32_t i = 0; i < size; i++) fprintf(stderr, "%02x", data[i]);
    fputc('\n', stderr);
    return info->table[set_event_mask](info, monitor_threads);
}

static uint32_t initialize(Object* self, Object* given) { return initialize_for_attach(self, given, NULL, 0); }

static uint32_t thread_created(Object* self) {
    Dl_info caller;
    dladdr(__builtin_return_address(0), &caller);
    const int is_untouched = self == &profiler && self->table[3] == (Slot)initialize;
    fprintf(stderr, "foreign: %d called %s by %s\n", getpid(), is_untouched ? "directly" : "indirectly",
            caller.dli_fname);
    return class_id.second == detaches ? info->table[request_profiler_detach](info, 1) : 0;
}

#pragma GCC diagnostic ignored "-Woverride-init"
static const Slot callbacks[83] = {
    [0 ... 82] = succeed, [0] = query_interface, [3] = initialize, [29] = thread_created, [80] = initialize_for_attach,
};
static Object profiler = {callbacks};

// Like many, it ignores the interface that is asked for.
static uint32_t create_instance(Object* self, Object* outer, const Guid* iid, Object** out) {
    (void)self, (void)outer, (void)iid;
    *out = class_id.second == fails_to_create ? NULL : &profiler;
    return *out ? 0 : class_id.first;
}

static const Slot factory_slots[] = {query_interface, succeed, succeed, create_instance, succeed};
static Object factory = {factory_slots};

uint32_t DllGetClassObject(const Guid* wanted, const Guid* iid, Object** out) {
    (void)iid;
    if (wanted->rest[6] != 0xF0 || wanted->rest[7] != 0x0D) return e_fail;
    class_id = *wanted;
    *out = &factory;
    return 0;
}
