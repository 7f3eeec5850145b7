// Shows resumed async methods under those that await them.
#include <algorithm>

#include "agent/coreclr/adapter.h"
#include "agent/coreclr/async_classes.h"
#include "agent/coreclr/async_frames.h"
#include "agent/coreclr/async_markers.h"

namespace clrscope::agent {
namespace {

class AsyncStacks final : public StackEditor {
public:
    AsyncStacks(const Runtime& runtime, AwaitTracking& tracking, Definitions& definitions, const OwnMemory& memory)
        : tracking_(tracking),
          definitions_(definitions),
          markers_(tracking, memory),
          classes_(runtime, tracking, definitions) {
        definitions_.set_listener(&roles_);
        tracking_.start();
    }
    AsyncStacks(const AsyncStacks&) = delete;

    ~AsyncStacks() override {
        tracking_.stop();
        definitions_.set_listener(nullptr);
    }

    void edit(const Snapshot& snapshot, std::span<const Address> stack_pointers, std::vector<Id>& frames) override {
        for (size_t at = 0; at < frames.size(); ++at) {
            if (roles_.role_of(frames[at]) != Role::runner) continue;
            // Inlined frames share a stack pointer.
            const auto outer = stack_pointers.subspan(at);
            const auto caller = std::ranges::find_if(outer, [&](Address each) { return each != outer.front(); });
            const auto marker = markers_.find(snapshot, {outer.front(), caller == outer.end() ? 0 : *caller});
            if (marker && put_under_awaiters(*marker, at, frames)) break;
        }
        roles_.remove_starters(frames);
    }

    void forget_definitions() override {
        roles_ = {};
        classes_.forget_everything();
    }

    std::optional<std::string> take_notice() override {
        if (roles_.has_overflowed()) tracking_.note_problem("the recording has too many different frames");
        const auto problem = tracking_.take_problem();
        if (!problem) return std::nullopt;
        return "Some or all awaits were not followed, so those stacks are the threads' own: " + *problem + ".";
    }

private:
    using Role = AsyncFrames::Role;

    // False if no async method has a part in what `runner` runs. The thread's own callers say more then.
    bool put_under_awaiters(const AwaitMarker& marker, size_t runner, std::vector<Id>& frames) {
        if (!classes_.frames_of(marker.chain, marker.epoch, awaiters_)) return false;
        const bool is_async_method = awaiters_.front() != 0;
        std::erase(awaiters_, 0);
        if (awaiters_.empty()) return false;

        size_t kept = runner;
        while (kept != 0 && roles_.role_of(frames[kept - 1]) == Role::callback) --kept;
        if (kept == 0) kept = runner + 1;  // the time is that of the plumbing itself
        const bool has_own_frame = is_async_method && roles_.role_of(frames[kept - 1]) == Role::step;
        frames.resize(kept);
        frames.insert(frames.end(), awaiters_.begin() + (has_own_frame ? 1 : 0), awaiters_.end());
        if (marker.chain.end == AwaitChain::End::too_long)
            frames.push_back(definitions_.define(recording::FrameRecord{recording::FrameKind::truncated}));
        return true;
    }

    AwaitTracking& tracking_;
    Definitions& definitions_;
    AsyncFrames roles_;
    AwaitMarkers markers_;
    AsyncClasses classes_;
    std::vector<Id> awaiters_;
};

}  // namespace

Expected<std::unique_ptr<StackEditor>> CoreClrAdapter::open_async_stacks(Definitions& definitions,
                                                                         const OwnMemory& memory) {
    constexpr int oldest_known = 8, newest_known = 10;
    if (information_.major < oldest_known) return RuntimeAdapter::open_async_stacks(definitions, memory);
    if (information_.major > newest_known) {
        return fail("this clrscope does not know the tasks of .NET " + std::to_string(information_.major),
                    "Upgrade clrscope.");
    }
    return std::make_unique<AsyncStacks>(runtime_, instrumenter_.awaits(), definitions, memory);
}

}  // namespace clrscope::agent
