// CLRSCOPE_PROFILER, the line that makes a shared library a profiler that the runtime can load.
#pragma once

#include <concepts>
#include <string_view>

#include "clrscope/com/unknown.h"
#include "clrscope/profiler.h"

#if defined(_WIN32)
#define CLRSCOPE_EXPORT __declspec(dllexport)
#else
#define CLRSCOPE_EXPORT __attribute__((visibility("default")))
#endif

// Write it once, outside any namespace: CLRSCOPE_PROFILER(JitLog, "5F0C1B7E-8A43-4D0B-9C55-2E7A6D91B3F4");
// The class derives from clrscope::Profiler and has a default constructor. The id is what CORECLR_PROFILER names.
#define CLRSCOPE_PROFILER(Class, class_id)                                                                \
    extern "C" CLRSCOPE_EXPORT ::clrscope::HResult CLRSCOPE_CALL DllGetClassObject(                       \
        const ::clrscope::Guid* wanted, const ::clrscope::Guid* iid, ::clrscope::com::Object** factory) { \
        static constexpr ::clrscope::detail::ClassIdMark mark{.id = ::clrscope::Guid(class_id)};          \
        [[maybe_unused]] const void* volatile keeps_mark_in_file = &mark;                                 \
        constexpr auto declared = ::clrscope::detail::profiler_class<Class>(mark.id);                     \
        return ::clrscope::detail::get_class_object(declared, wanted, iid, factory);                      \
    }                                                                                                     \
    static_assert(std::derived_from<Class, ::clrscope::Profiler>)

namespace clrscope::detail {

// `clrscope run` finds the class id by searching the library's data for this label, which needs no symbol or section
// and so suits any file format. Every version must agree on it.
struct ClassIdMark {
    char label[32] = "clrscope: the profiler's CLSID";
    Guid id;
};

struct ProfilerClass {
    Guid id;
    Profiler* (*create)();
    bool reads_thread_names;  // they are the one argument that costs a conversion without having been asked for
};

template <class Class>
constexpr ProfilerClass profiler_class(Guid id) {
    constexpr bool inherits_callback = requires {
        { &Class::thread_name_changed } -> std::same_as<decltype(&Profiler::thread_name_changed)>;
    };
    return {id, []() -> Profiler* { return new Class(); }, !inherits_callback};
}

HResult get_class_object(const ProfilerClass& declared, const Guid* wanted, const Guid* iid,
                         com::Object** factory) noexcept;

}  // namespace clrscope::detail
