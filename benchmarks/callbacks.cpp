// Times callbacks through the library and through hand-written table entries that do the same work.
#include <benchmark/benchmark.h>

#include "clrscope/com/callback.h"
#include "clrscope/com_ptr.h"
#include "clrscope/entry_point.h"

namespace {

using namespace clrscope;
using Callbacks = com::ICorProfilerCallback11;

constexpr char class_id[] = "2D8E61F4-7B09-4A3C-B5E7-91C0D4A6F382";

// What both profilers add their arguments to, which also shows that they were called.
std::uintptr_t total = 0;

class OnLibrary : public Profiler {
    Status object_allocated(ObjectId, ClassId type) override {
        total += static_cast<std::uintptr_t>(type);
        return ok;
    }

    Result<bool> jit_inlining(FunctionId caller, FunctionId callee) override {
        total += static_cast<std::uintptr_t>(callee);
        return caller != callee;
    }

    Status moved_references2(std::span<const ObjectId>, std::span<const ObjectId>,
                             std::span<const std::size_t> lengths) override {
        total += lengths.back();
        return ok;
    }
};

}  // namespace

CLRSCOPE_PROFILER(OnLibrary, class_id);

namespace {

com::Object* library() {
    constexpr Guid id(class_id);
    com::Object* made = nullptr;
    Status(DllGetClassObject(&id, &com::IClassFactory::iid, &made)).check();
    const auto factory = ComPtr<com::IClassFactory>::adopt(made);
    Status(factory.call(&com::IClassFactory::create_instance, nullptr, &Callbacks::iid, &made)).check();
    return made;
}

com::Object* by_hand() {
    static constexpr Callbacks slots = [] {
        Callbacks table{};
        table.object_allocated = [](com::Object*, ObjectId, ClassId type) {
            total += static_cast<std::uintptr_t>(type);
            return HResult::ok;
        };
        table.jit_inlining = [](com::Object*, FunctionId caller, FunctionId callee, Bool* should_inline) {
            total += static_cast<std::uintptr_t>(callee);
            *should_inline = Bool{caller != callee};
            return HResult::ok;
        };
        table.moved_references2 = [](com::Object*, com::U32 count, const ObjectId*, const ObjectId*,
                                     const std::size_t* lengths) {
            total += lengths[count - 1];
            return HResult::ok;
        };
        table.class_load_started = [](com::Object*, ClassId) { return HResult::ok; };
        return table;
    }();
    static com::Object object{&slots};
    return &object;
}

template <class Slot, class... Arguments>
void time_calls(benchmark::State& state, com::Object* profiler, std::uintptr_t added, Slot slot,
                Arguments... arguments) {
    total = 0;
    for ([[maybe_unused]] const auto turn : state) {
        // Like the runtime, the loop must read the table each time, and cannot know what is in it.
        benchmark::DoNotOptimize(profiler);
        benchmark::DoNotOptimize(com::call(profiler, slot, arguments...));
    }
    if (total != added * state.iterations()) state.SkipWithError("the callback did not do its work");
}

void plain(benchmark::State& state, com::Object* profiler) {
    time_calls(state, profiler, 3, &Callbacks::object_allocated, ObjectId{1}, ClassId{3});
}

void answer(benchmark::State& state, com::Object* profiler) {
    Bool should_inline{};
    time_calls(state, profiler, 5, &Callbacks::jit_inlining, FunctionId{1}, FunctionId{5}, &should_inline);
    if (!is_true(should_inline)) state.SkipWithError("the answer did not arrive");
}

void spans(benchmark::State& state, com::Object* profiler) {
    const ObjectId starts[2]{};
    const std::size_t lengths[2]{24, 7};
    time_calls(state, profiler, 7, &Callbacks::moved_references2, 2U, starts, starts, lengths);
}

void not_overridden(benchmark::State& state, com::Object* profiler) {
    time_calls(state, profiler, 0, &Callbacks::class_load_started, ClassId{1});
}

#define BOTH_WAYS(kind)                          \
    BENCHMARK_CAPTURE(kind, by_hand, by_hand()); \
    BENCHMARK_CAPTURE(kind, library, library())

BOTH_WAYS(plain);
BOTH_WAYS(answer);
BOTH_WAYS(spans);
BOTH_WAYS(not_overridden);

}  // namespace
