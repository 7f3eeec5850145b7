// What went wrong and how to cure it, as a value.
#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace clrscope {

struct Failure {
    std::string cause;      // lower case, no full stop: "cannot attach to 12: no such process"
    std::string cure;       // whole sentences, or empty
    bool is_usage = false;  // the command line is at fault
};

template <class T = void>
using Expected = tl::expected<T, Failure>;

inline tl::unexpected<Failure> fail(Failure failure) { return tl::unexpected(std::move(failure)); }

inline tl::unexpected<Failure> fail(std::string cause, std::string cure = {}) {
    return fail(Failure{std::move(cause), std::move(cure)});
}

inline tl::unexpected<Failure> fail_usage(std::string cause, std::string cure = {}) {
    return fail(Failure{std::move(cause), std::move(cure), true});
}

// The system's words for an errno value, starting in lower case.
std::string system_reason(int error);

}  // namespace clrscope
