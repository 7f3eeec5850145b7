// Starts a Mono profiler, and passes its settings on.
#include "clrscope/mono/profiler.h"

#include <csignal>

#include "clr/barrier.h"
#include "mono/api.h"
#include "mono/callbacks.h"

namespace clrscope::mono {
namespace {

// Mono loads what --profile names in the middle of its start, just after it installs its signal handlers. A host that
// embeds it loads profilers before all that.
bool has_mono_begun_to_start() { return is_handled_by_mono(SIGFPE); }

}  // namespace

void detail::start(Profiler* (*create)(), const char* description, const void* caller) noexcept {
    Profiler* profiler = nullptr;
    try {
        find_api(caller);
        profiler = create();
        profiler->is_initializing_ = true;
        profiler->initialize(Options::parse(description ? description : ""));
        profiler->is_initializing_ = false;
    } catch (...) {
        clr::report_exception("the start of a Mono profiler");
        if (profiler) profiler->set_events(Events::none);
    }
}

std::string runtime_version() {
    const std::string build = take_text(api.get_runtime_build_info());
    return build.substr(0, build.find(' '));
}

bool is_compiling_ahead_of_time() { return api.jit_aot_compiling() != 0; }

void Sample::walk(FunctionRef<bool(Method, Address, std::uint32_t)> visitor) const {
    const auto visit = [](void* method, void* /*domain*/, void* start, int offset, void* state) noexcept -> int32_t {
        const auto& typed = *static_cast<decltype(visitor)*>(state);
        return typed(Method(method), reinterpret_cast<Address>(start), static_cast<std::uint32_t>(offset)) ? 0 : 1;
    };
    api.stack_walk_async_safe(visit, context_, &visitor);
}

// Once there is one, Mono frees no dynamic method. So a profiler that asks for nothing has none.
void* Profiler::handle() {
    if (!handle_) handle_ = api.profiler_create(this);
    return handle_;
}

void Profiler::set_events(Events events) {
    if (handle_ || events != Events::none) install_callbacks(handle(), events);
}

bool Profiler::enable_allocations() { return is_initializing_ && api.profiler_enable_allocations() != 0; }
bool Profiler::enable_clauses() { return is_initializing_ && api.profiler_enable_clauses() != 0; }
bool Profiler::enable_sampling() { return is_initializing_ && api.profiler_enable_sampling(handle()) != 0; }

bool Profiler::enable_call_contexts() {
    if (!is_initializing_) return false;
    if (has_mono_begun_to_start()) return api.profiler_enable_call_context_introspection() != 0;
    // That call would go through a null pointer. This is the part of it that compiled code needs.
    constexpr int mono_format = 1;
    if (api.debug_enabled() == 0) api.debug_init(mono_format);
    return true;
}

bool Profiler::set_sampling(Sampling sampling) {
    return handle_ &&
           api.profiler_set_sample_mode(handle_, static_cast<std::uint32_t>(sampling.mode), sampling.hz) != 0;
}

Sampling Profiler::sampling() const {
    std::uint32_t mode = 0, hz = 0;
    if (handle_) api.profiler_get_sample_mode(handle_, &mode, &hz);
    return {static_cast<SampleMode>(mode), hz};
}

}  // namespace clrscope::mono
