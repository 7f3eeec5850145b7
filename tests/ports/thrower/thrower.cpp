// A profiler that throws on a thread of its own and again in a callback, beside the runtime's other C++ library.
#include <clrscope/clrscope.h>

#include <future>
#include <stdexcept>

using namespace clrscope;

class Thrower : public Profiler {
    Status initialize(const Runtime&) override {
        return std::async(std::launch::async, []() -> Status { throw std::runtime_error("across threads"); }).get();
    }
};

CLRSCOPE_PROFILER(Thrower, "0C0FFEE0-7A11-4E57-9B1D-5D0C8E2F6A34");
