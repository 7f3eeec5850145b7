// Rewrites every method that a program runs, the core library's too: seeded padding, and probes that count.
#include <clrscope/rewriting_profiler.h>

#include <random>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class EverythingRewriter : public RewritingProfiler {
    Status initialize(const Runtime& runtime) override { return runtime.set_event_mask2(first_jit_events); }

    Status module_load_finished(ModuleId module, Status) override { return rewrite_at_first_jit(module); }

    // Threads may lose each other's counts.
    static il::Code increment(std::int64_t& counter) {
        using namespace il::op;
        return {ldc_i8(reinterpret_cast<std::intptr_t>(&counter)),
                conv_u(),
                dup(),
                ldind_i8(),
                ldc_i8(1),
                add(),
                stind_i8()};
    }

    il::Outcome<> edit(MethodEditor& method) override {
        std::minstd_rand random(Token(method.method().token).value());
        il::Body& body = method.body();
        for (const auto at : body.positions()) {
            // The JIT takes a box of a ref struct only with what follows it.
            const il::Op before = at == body.begin() ? il::Op::nop : std::prev(at)->op;
            if (before == il::Op::box || before == il::Op::isinst || random() % 16 != 0) continue;
            body.insert_before(at, increment(padding_run_));
        }
        ++edited_;
        return method.wrap({increment(entered_), increment(left_), increment(faulted_)});
    }

    Status jit_cached_function_search_finished(FunctionId function, JitCache result) override {
        if (result == JitCache::function_found) note("precompiled", runtime().name_of(function));
        return ok;
    }

    Status shutdown() override {
        note("totals", {{"edited", edited_.load()},
                        {"entered", entered_},
                        {"left", left_},
                        {"faulted", faulted_},
                        {"padding", padding_run_}});
        return ok;
    }

    TestProfiler log_taker_;
    std::atomic<int> edited_ = 0;
    std::int64_t entered_ = 0, left_ = 0, faulted_ = 0, padding_run_ = 0;
};

TEST_PROFILER(EverythingRewriter, "rewriting_everything");

}  // namespace
}  // namespace clrscope::tests
