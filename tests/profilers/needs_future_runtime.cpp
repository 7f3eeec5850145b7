// Accepts only a runtime that does not exist yet.
#include "test_profiler.h"

namespace clrscope::tests {
namespace {

struct NeedsFutureRuntime : TestProfiler {
    NeedsFutureRuntime() : TestProfiler({.lowest_info_version = 99}) {}
};

TEST_PROFILER(NeedsFutureRuntime, "needs-future-runtime");

}  // namespace
}  // namespace clrscope::tests
