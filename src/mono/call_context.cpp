// The values of one call. Those of compiled code are read in place, which spares a malloc for each, and works in a host
// that loaded the profiler too early for Mono's own calls.
#include "clrscope/mono/call_context.h"

#include <atomic>

#include "clrscope/mono/profiler.h"
#include "mono/api.h"
#include "mono/compiled_locals.h"

namespace clrscope::mono {

// The end of MonoProfilerCallContext, which is private, as Mono 6.8 to 6.14 have it. Registers come before it.
struct CallContext::Frame {
    void* interpreted;
    void* method;
    const void* result;
    const void* const* arguments;
};

namespace {

bool is_frame_known() {
    static const bool is_known = [] {
        const std::string version = runtime_version();
        return version.starts_with("6.8.") || version.starts_with("6.10.") || version.starts_with("6.12.") ||
               version.starts_with("6.14.");
    }();
    return is_known;
}

}  // namespace

void Value::FreeBuffer::operator()(void* buffer) const { api.profiler_call_context_free_buffer(buffer); }

Value Value::at(const void* place) {
    Value value;
    value.place_ = place;
    return value;
}

Value Value::copied_to(void* buffer) {
    Value value = at(buffer);
    value.buffer_.reset(buffer);
    return value;
}

// Null for an interpreted method.
const CallContext::Frame* CallContext::compiled_frame() const {
    if (!is_frame_known()) return nullptr;
    // The registers are zeros, and how many there are depends on how Mono was built.
    static std::atomic<std::size_t> words_before = 0;
    constexpr std::size_t most_words_before = 128;
    const auto frame_at = [&](std::size_t words) {
        return reinterpret_cast<const Frame*>(static_cast<void**>(raw_) + words);
    };
    std::size_t words = words_before.load(std::memory_order_relaxed);
    while (words < most_words_before && frame_at(words)->method != method_.raw()) ++words;
    if (words == most_words_before) return nullptr;
    if (words_before.load(std::memory_order_relaxed) == 0) words_before = words;
    return frame_at(words)->interpreted ? nullptr : frame_at(words);
}

const CallContext::Arity& CallContext::arity() const {
    if (!arity_) {
        void* const signature = api.method_signature(method_.raw());
        arity_ = {api.signature_is_instance(signature) != 0, api.signature_get_param_count(signature)};
    }
    return *arity_;
}

Value CallContext::get_this() const {
    if (!raw_ || !arity().has_this) return {};
    if (const Frame* frame = compiled_frame()) return Value::at(frame->arguments[0]);
    return Value::copied_to(api.profiler_call_context_get_this(raw_));
}

Value CallContext::argument(std::uint32_t position) const {
    if (!raw_ || position >= arity().parameters) return {};
    if (const Frame* frame = compiled_frame())
        return Value::at(frame->arguments[position + (arity().has_this ? 1 : 0)]);
    return Value::copied_to(api.profiler_call_context_get_argument(raw_, position));
}

const void* const* CallContext::argument_addresses() const {
    const Frame* const frame = raw_ ? compiled_frame() : nullptr;
    return frame ? frame->arguments : nullptr;
}

Value CallContext::result() const {
    if (!raw_) return {};
    if (const Frame* frame = compiled_frame()) return Value::at(frame->result);
    if (method_.result().element() == ElementType::void_type) return {};
    return Value::copied_to(api.profiler_call_context_get_result(raw_));
}

std::vector<Value> CallContext::locals() const {
    std::vector<Value> values;
    // Under the interpreter too, Mono's own call is unsafe: it uses a type that it has freed.
    if (!raw_ || !compiled_frame() || api.debug_enabled() == 0) return values;
    for (const LocalPlace& place : places_of_locals(method_)) {
        values.emplace_back(Value::at(place.address)).held_ = place.in_register;
    }
    return values;
}

}  // namespace clrscope::mono
