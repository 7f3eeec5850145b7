// Chooses the methods that get probes when Mono compiles them, and which of those a run hears from.
//
// Mono never compiles a method again. So probes go into all that a later run may want, and each run picks among those.
#pragma once

#include <deque>
#include <map>

#include "agent/handle_index.h"
#include "agent/mono/loaded_images.h"
#include "agent/values/watched_methods.h"
#include "clrscope/mono/events.h"

namespace clrscope::agent {

// What each instantiation of a method has of its own. It lasts for good.
struct ProbedMethod {
    // Of `this` and the parameters, as the IL numbers them; of the result; and of the locals.
    struct Types {
        std::vector<TypeHandle> arguments;
        TypeHandle result = 0;
        std::vector<TypeHandle> locals;
        bool zeroes_locals = false;

        bool operator==(const Types&) const = default;
    };

    uintptr_t handle = 0;
    mono::CallProbes probes{};
    std::shared_ptr<const LoadedImage> home;  // none for a dynamic method
    uint32_t token = 0;
    std::string dynamic_name;  // until it is freed
    bool is_small = false;     // of a dynamic method
    Types types;               // if it can be watched

    // At most one is set, during a run that wants it.
    Published<MethodId> traced;
    Published<const WatchedMethod*> watched;
};

class ProbedMethods {
public:
    explicit ProbedMethods(const LoadedImages& images) : images_(images) {}

    // Before the program starts.
    void prepare_for(const channel::Settings& settings);
    bool can_trace() const { return for_traces_.has_value(); }
    const channel::WatchSettings* prepared_watch() const { return for_watches_ ? &*for_watches_->watch() : nullptr; }

    void start(std::shared_ptr<Selection> selection);
    void stop();

    // Mono's callbacks.
    void assembly_loaded(mono::Image image);
    void method_freed(mono::Method method);
    mono::CallProbes filter(mono::Method method);
    // Safe in a probe.
    const ProbedMethod* find(mono::Method method) const {
        return index_.find(reinterpret_cast<uintptr_t>(method.raw()));
    }

private:
    // Each has tokens, in order.
    struct Choice {
        std::vector<uint32_t> for_traces;
        std::vector<uint32_t> for_watches;
        std::optional<std::vector<uint32_t>> of_run;
    };

    const Choice& choice_in(const std::shared_ptr<const LoadedImage>& home);
    mono::CallProbes filter_dynamic(mono::Method method);
    void switch_on(ProbedMethod& method);
    void switch_on_dynamic(ProbedMethod& method);

    const LoadedImages& images_;  // its hold guards all below
    std::optional<Selection> for_traces_;
    std::optional<Selection> for_watches_;
    std::shared_ptr<Selection> of_run_;
    std::map<std::shared_ptr<const LoadedImage>, Choice> choices_;
    std::deque<ProbedMethod> methods_;
    HandleIndex<ProbedMethod> index_;
};

}  // namespace clrscope::agent
