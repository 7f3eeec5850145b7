// The base of the profilers that tests/e2e/library loads, and how they report what they see.
#pragma once

#include <clrscope/clrscope.h>

#include <nlohmann/json.hpp>
#include <thread>

// After the class: TEST_PROFILER(ThreadLog, "threads");
#define TEST_PROFILER(Class, name) \
    const bool is_registered_##Class = ::clrscope::tests::register_profiler(name, ::clrscope::tests::class_of<Class>())

namespace clrscope {

inline void to_json(nlohmann::json& json, Token token) { json = token.value(); }
inline void to_json(nlohmann::json& json, const Guid& guid) { json = to_string(guid); }
inline void to_json(nlohmann::json& json, const Status& status) {
    json = symbol_of(status.code()).empty() ? to_string(status.code()) : std::string(symbol_of(status.code()));
}

// The value, or the failure's name.
template <class T>
void to_json(nlohmann::json& json, const Result<T>& result) {
    json = result.has_value() ? nlohmann::json(*result) : nlohmann::json(result.status());
}

}  // namespace clrscope

namespace clrscope::tests {

using Json = nlohmann::json;
using Values = std::span<const std::uint64_t>;

class TestProfiler : public Profiler {
public:
    explicit TestProfiler(ProfilerOptions options = {});
    ~TestProfiler() override;

    // The subject's Truth.Checkpoint(). It runs on the subject's thread, outside any callback.
    virtual void checkpoint(std::string_view /*name*/, Values) {}
};

// Adds a line to what the test reads with `run.seen(kind)`.
void note(std::string_view kind, const Json& facts);

// Gives the subject's Truth.Ask() its result.
inline void answer(Values values, std::uint64_t result) { *reinterpret_cast<std::uint64_t*>(values[0]) = result; }

// Reads the profiled process.
template <class Value>
Value read_at(auto address, std::size_t offset = 0) {
    return *reinterpret_cast<const Value*>(static_cast<Address>(address) + offset);
}

// Many calls are refused on a managed thread outside a callback. What `work` throws is logged, which fails the test.
void on_native_thread(FunctionRef<void()> work);

inline constexpr Guid test_class_id{"7D1E0C52-3B6A-4F19-8E24-5A9C0B7F6D31"};

template <class Class>
constexpr detail::ProfilerClass class_of() {
    return detail::profiler_class<Class>(test_class_id);
}

bool register_profiler(const char* name, const detail::ProfilerClass& declared) noexcept;

}  // namespace clrscope::tests
