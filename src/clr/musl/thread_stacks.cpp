// Gives a profiler's threads room to call the runtime: musl's default stack is 128 KB, and the runtime's own 1.5 MB.
#include <dlfcn.h>
#include <pthread.h>

// Hidden, so it serves the profiler's C++ library and leaves the program's threads alone.
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                              void* argument) {
    asm(".hidden pthread_create");
    static auto* const create = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_DEFAULT, "pthread_create"));
    if (attributes) return create(thread, attributes, body, argument);

    pthread_attr_t roomy;
    pthread_attr_init(&roomy);
    pthread_attr_setstacksize(&roomy, size_t{2} << 20);
    const int error = create(thread, &roomy, body, argument);
    pthread_attr_destroy(&roomy);
    return error;
}
