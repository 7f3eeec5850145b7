// A Result whose failure also says what is wrong with the IL, and where.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "clrscope/result.h"

namespace clrscope::il {

struct Problem {
    HResult code = HResult::ok;
    std::string what{};
    std::optional<std::uint32_t> offset{};  // in the body that was decoded
};

// "IL_001a: `pop` takes 1 from a stack of 0"
std::string to_string(const Problem& problem);

// What a failed Outcome throws.
class ProblemError : public HResultError {
public:
    explicit ProblemError(const Problem& problem)
        : HResultError(problem.code), text_(to_string(problem)), problem_(std::make_shared<Problem>(problem)) {}
    const char* what() const noexcept override { return text_.what(); }
    const Problem& problem() const noexcept { return *problem_; }

private:
    // Both copy without throwing, as an exception must.
    std::runtime_error text_;
    std::shared_ptr<const Problem> problem_;
};

// It is a Result, so a callback can return it; only the code goes on then.
template <class T = void>
class [[nodiscard]] Outcome : public Result<T> {
public:
    using Result<T>::Result;
    Outcome(Result<T> result) : Result<T>(std::move(result)) {}
    Outcome(Problem problem) : Result<T>(problem.code), problem_(std::move(problem)) {}

    // For a failure that came as a bare code, the text is the code's name.
    Problem problem() const {
        return problem_.code == this->error() ? problem_ : Problem{this->error(), clrscope::to_string(this->error())};
    }

    void check() const {
        if (!this->has_value()) throw ProblemError(problem());
    }

    decltype(auto) value() & { return check(), Result<T>::value(); }
    decltype(auto) value() const& { return check(), Result<T>::value(); }
    T value() && { return check(), static_cast<Result<T>&&>(*this).value(); }
    decltype(auto) operator*() & { return value(); }
    decltype(auto) operator*() const& { return value(); }
    T operator*() && { return std::move(*this).value(); }
    auto operator->() { return &value(); }
    auto operator->() const { return &value(); }

    // As Result's, but they give an Outcome, which keeps the problem.
    template <class Function>
    auto and_then(Function&& next) const& {
        return explained(Result<T>::and_then(next));
    }
    template <class Function>
    auto and_then(Function&& next) && {
        return explained(static_cast<Result<T>&&>(*this).and_then(next));
    }
    template <class Function>
    auto transform(Function&& function) const& {
        return explained(Result<T>::transform(function));
    }
    template <class Function>
    auto transform(Function&& function) && {
        return explained(static_cast<Result<T>&&>(*this).transform(function));
    }

private:
    template <class Next>
    Outcome<Next> explained(Outcome<Next> next) const {
        if (failed(problem_.code)) return problem_;
        return next;
    }
    template <class Next>
    Outcome<Next> explained(Result<Next> next) const {
        return explained(Outcome<Next>(std::move(next)));
    }

    Problem problem_;
};

}  // namespace clrscope::il
