// Knows the frames by which the compiler and the core library start and resume async methods.
#include "agent/coreclr/async_frames.h"

#include <algorithm>
#include <functional>
#include <string>

#include "agent/coreclr/async_tracking.h"

namespace clrscope::agent {
namespace {

AsyncFrames::Role async_role_of(const metadata::MethodName& method) {
    using enum AsyncFrames::Role;
    if (method.types.empty()) return plain;
    const std::string &type = method.types.front(), &name = method.name;
    if (method.name_space == "System.Runtime.CompilerServices" && type.find("MethodBuilder") != std::string::npos) {
        if (name == "ExecutionContextCallback") return callback;
        return method.types.size() == 1 && (name == "Start" || name == "MoveNext") ? starter : plain;
    }
    if (method.name_space == "System.Threading" && type == "ExecutionContext")
        return std::ranges::count(task_runners, name) != 0 ? runner : plain;
    if (method.name_space == "System.Threading.Tasks" && (name == "InnerInvoke" || name.starts_with("<.cctor>b__")))
        return callback;
    if (method.types.back().starts_with('<') && name.ends_with(".MoveNextAsync")) return starter;
    return name == "MoveNext" ? step : plain;
}

uint32_t async_hash_of(const metadata::MethodName& method) {
    std::string text = method.name_space + '.' + method.name;
    for (const std::string& type : method.types) text += '+' + type;
    for (const std::string& parameter : method.parameters) text += ',' + parameter;
    return static_cast<uint32_t>(std::hash<std::string>{}(text) | 1);  // a native frame has 0
}

}  // namespace

void AsyncFrames::on_method(Id id, const recording::MethodRecord& method) {
    const auto& [compiled, source] = method.description;
    remember(methods_, id, {async_role_of(compiled), async_hash_of(source ? *source : compiled)});
}

void AsyncFrames::on_frame(Id id, const recording::FrameRecord& frame) {
    if (frame.method != 0 && frame.method < methods_.size()) remember(frames_, id, methods_[frame.method]);
}

void AsyncFrames::remember(std::vector<Traits>& all, Id id, Traits traits) {
    constexpr Id most_remembered = 1 << 20;
    has_overflowed_ |= id >= most_remembered;
    if (id >= most_remembered) return;
    if (id >= all.size()) all.resize(id + size_t{1});
    all[id] = traits;
}

void AsyncFrames::remove_starters(std::vector<Id>& frames) const {
    size_t kept = 0;
    for (size_t at = 0; at < frames.size();) {
        const Traits callee = of_frame(frames[at]);
        frames[kept++] = frames[at++];
        if (callee.role != Role::step) continue;
        while (at < frames.size() && role_of(frames[at]) == Role::starter) ++at;
        // The method that the programmer wrote is left with only a call of its builder.
        const Traits caller = at < frames.size() ? of_frame(frames[at]) : Traits{};
        if (caller.role == Role::plain && caller.name == callee.name) ++at;
    }
    frames.resize(kept);
}

}  // namespace clrscope::agent
