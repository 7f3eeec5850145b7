// A value or the HRESULT that says why there is none.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "clrscope/hresult.h"

namespace clrscope {

// What a failed result throws. When it leaves a callback, the runtime gets its code.
class HResultError : public std::runtime_error {
public:
    explicit HResultError(HResult code) : std::runtime_error(to_string(code)), code_(code) {}
    HResultError(HResult code, std::string_view context)
        : std::runtime_error(std::string(context) + ": " + to_string(code)), code_(code) {}
    HResult code() const noexcept { return code_; }

private:
    HResult code_;
};

template <class T>
class Result;

// The result of a call that has no value.
using Status = Result<void>;

namespace detail {
// Calls `function` and wraps what it returns, or its return, in a Result.
template <class Function, class... Value>
constexpr auto result_of(Function&& function, Value&&... value) {
    using Returned = std::remove_cvref_t<decltype(function(std::forward<Value>(value)...))>;
    if constexpr (std::is_void_v<Returned>) {
        function(std::forward<Value>(value)...);
        return Result<Returned>(HResult::ok);
    } else {
        return Result<Returned>(function(std::forward<Value>(value)...));
    }
}
}  // namespace detail

template <>
class [[nodiscard]] Result<void> {
public:
    constexpr Result() = default;
    constexpr Result(HResult code) : code_(code) {}

    constexpr bool has_value() const { return !failed(code_); }
    constexpr explicit operator bool() const { return has_value(); }
    // The code as the runtime gave it, which on success need not be HResult::ok.
    constexpr HResult code() const { return code_; }
    // HResult::ok on success.
    constexpr HResult error() const { return has_value() ? HResult::ok : code_; }

    // Throws HResultError on failure.
    constexpr void check() const {
        if (!has_value()) throw HResultError(code_);
    }
    // The same, with `context` in front of the code's name.
    constexpr void expect(std::string_view context) const {
        if (!has_value()) throw HResultError(code_, context);
    }
    constexpr void value() const { check(); }

    template <class Function>
    constexpr auto and_then(Function&& next) const -> std::remove_cvref_t<decltype(next())> {
        if (!has_value()) return code_;
        return next();
    }

    template <class Function>
    constexpr auto transform(Function&& function) const {
        return and_then([&] { return detail::result_of(function); });
    }

    constexpr bool operator==(const Result&) const = default;

private:
    HResult code_ = HResult::ok;
};

inline constexpr Status ok;

template <class T>
class [[nodiscard]] Result {
public:
    template <class From = T>
        requires(std::is_convertible_v<From, T> && !std::is_same_v<std::remove_cvref_t<From>, Result>)
    constexpr Result(From&& value) : value_(std::in_place, std::forward<From>(value)) {}

    // A code of success brings no value, so it becomes HResult::unexpected.
    constexpr Result(HResult error) : error_(failed(error) ? error : HResult::unexpected) {}

    constexpr bool has_value() const { return value_.has_value(); }
    // Not for an answer of yes or no, where `if (result)` would seem to test the answer.
    constexpr explicit operator bool() const
        requires(!std::is_same_v<T, bool>)
    {
        return has_value();
    }
    // HResult::ok when there is a value.
    constexpr HResult error() const { return error_; }
    constexpr Status status() const { return error_; }

    // Throws HResultError on failure, as does every way of reaching the value.
    constexpr void check() const { status().check(); }

    constexpr T& value() & {
        check();
        return *value_;
    }
    constexpr const T& value() const& {
        check();
        return *value_;
    }
    // By value, so that `for (auto item : call().value())` does not dangle.
    constexpr T value() && {
        check();
        return std::move(*value_);
    }

    // The value. A failure throws with `context` in front of the code's name.
    constexpr const T& expect(std::string_view context) const& {
        status().expect(context);
        return *value_;
    }
    constexpr T expect(std::string_view context) && {
        status().expect(context);
        return std::move(*value_);
    }

    constexpr T& operator*() & { return value(); }
    constexpr const T& operator*() const& { return value(); }
    constexpr T operator*() && { return std::move(*this).value(); }
    constexpr T* operator->() { return &value(); }
    constexpr const T* operator->() const { return &value(); }

    constexpr T value_or(T fallback) const& { return value_.value_or(std::move(fallback)); }
    constexpr T value_or(T fallback) && { return std::move(value_).value_or(std::move(fallback)); }

    // `next` takes the value and returns a Result. A failure passes it by.
    template <class Function>
    constexpr auto and_then(Function&& next) const& {
        return chain(*this, next);
    }
    template <class Function>
    constexpr auto and_then(Function&& next) && {
        return chain(std::move(*this), next);
    }

    // `function` takes the value and returns a plain value, or nothing.
    template <class Function>
    constexpr auto transform(Function&& function) const& {
        return and_then([&](const T& held) { return detail::result_of(function, held); });
    }
    template <class Function>
    constexpr auto transform(Function&& function) && {
        return std::move(*this).and_then([&](T&& held) { return detail::result_of(function, std::move(held)); });
    }

private:
    template <class Self, class Function>
    static constexpr auto chain(Self&& self, Function& next) {
        using Next = std::remove_cvref_t<decltype(next(*std::forward<Self>(self).value_))>;
        if (!self.has_value()) return Next(self.error_);
        return Next(next(*std::forward<Self>(self).value_));
    }

    std::optional<T> value_;
    HResult error_ = HResult::ok;
};

}  // namespace clrscope
