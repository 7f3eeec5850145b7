// Chooses the methods that get probes when Mono compiles them, and which of those a run hears from.
#include "agent/mono/probed_methods.h"

#include <algorithm>

#include "agent/mono/method_identity.h"
#include "agent/mono/mono_types.h"
#include "clrscope/il/codec.h"
#include "il/fat_body.h"

namespace clrscope::agent {
namespace {

using mono::CallProbes;

constexpr CallProbes trace_probes = CallProbes::enter | CallProbes::every_exit;
constexpr CallProbes watch_probes = trace_probes | CallProbes::enter_context | CallProbes::leave_context;

ProbedMethod::Types types_in(mono::Method method, bool with_locals) {
    const auto handle_of = [](mono::Type type) { return type ? MonoTypes::handle_of(type.get_class()) : 0; };
    ProbedMethod::Types types{.result = handle_of(method.result())};
    if (method.has_this()) types.arguments.push_back(MonoTypes::handle_of(method.get_class()));
    std::ranges::transform(method.parameters(), std::back_inserter(types.arguments), handle_of);
    if (with_locals) std::ranges::transform(method.locals(), std::back_inserter(types.locals), handle_of);
    types.zeroes_locals = with_locals && method.zeroes_locals();
    return types;
}

bool is_small_body(const std::vector<uint8_t>& code) {
    const auto body = il::decode(il::with_fat_header({code}));
    return body && Selection::judge(*body, Selection::Wish::if_large) == Skip::small;
}

std::optional<Skip> skip_for_dynamic(Selection::Wish wish, bool is_small) {
    if (wish == Selection::Wish::excluded) return Skip::excluded;
    return wish == Selection::Wish::if_large && is_small ? std::optional(Skip::small) : std::nullopt;
}

}  // namespace

void ProbedMethods::prepare_for(const channel::Settings& settings) {
    const auto lock = images_.hold();
    if (settings.trace) for_traces_.emplace(*settings.trace);
    if (settings.watch) for_watches_.emplace(*settings.watch);
}

void ProbedMethods::start(std::shared_ptr<Selection> selection) {
    const auto lock = images_.hold();
    of_run_ = std::move(selection);
    // Only those that Mono has finished loading, as until then nothing tells whether they are precompiled.
    std::erase_if(choices_, [](const auto& entry) { return !entry.first->is_loaded; });
    for (const auto& [home, choice] : choices_) choice_in(home);
    for (ProbedMethod& method : methods_) switch_on(method);
}

void ProbedMethods::stop() {
    const auto lock = images_.hold();
    of_run_.reset();
    for (auto& [home, choice] : choices_) choice.of_run.reset();
    for (ProbedMethod& method : methods_) {
        method.traced.set(0);
        method.watched.set(nullptr);
    }
}

void ProbedMethods::assembly_loaded(mono::Image image) {
    const auto lock = images_.hold();
    std::erase_if(choices_, [](const auto& entry) { return !entry.first->is_loaded; });
    if (const auto home = images_.find(image)) choice_in(home);
}

void ProbedMethods::method_freed(mono::Method method) {
    const auto lock = images_.hold();
    if (ProbedMethod* const known = index_.find(reinterpret_cast<uintptr_t>(method.raw())))
        known->dynamic_name = std::string();
}

const ProbedMethods::Choice& ProbedMethods::choice_in(const std::shared_ptr<const LoadedImage>& home) {
    const auto [entry, is_new] = choices_.try_emplace(home);
    Choice& choice = entry->second;
    // The managed API must not count its own calls.
    if (home->image.record->name == "ClrScope") return choice;
    AssemblyTraits traits{.is_own = home->is_own, .tells_of_tail_calls = true};
    if (is_new && for_traces_) choice.for_traces = choose_methods(home->image, traits, *for_traces_);
    if (is_new && for_watches_) choice.for_watches = choose_methods(home->image, traits, *for_watches_);
    if (!of_run_ || choice.of_run) return choice;

    if (is_precompiled(*home->image.record)) traits.obstacle = Skip::precompiled;
    traits.veto = [&prepared = of_run_->watch() ? choice.for_watches : choice.for_traces](uint32_t token, auto) {
        return std::ranges::binary_search(prepared, token) ? std::nullopt : std::optional(Skip::not_prepared);
    };
    choice.of_run = choose_methods(home->image, traits, *of_run_);
    return choice;
}

// Mono is asked only while the images are not held.
CallProbes ProbedMethods::filter(mono::Method method) {
    const Token token = method.token();
    if (token.is_nil()) return filter_dynamic(method);
    const auto home = images_.find(method.get_class().image());
    const auto handle = reinterpret_cast<uintptr_t>(method.raw());

    CallProbes probes = CallProbes::none;
    if (const auto lock = images_.hold(); home) {
        const Choice& choice = choice_in(home);
        if (std::ranges::binary_search(choice.for_traces, token.value())) probes = trace_probes;
        if (std::ranges::binary_search(choice.for_watches, token.value())) probes = watch_probes;
    }
    // An entry may be that of an unloaded method that had this address.
    if (probes == CallProbes::none && !find(method)) return probes;
    auto types = probes == watch_probes ? types_in(method, prepared_watch()->locals) : ProbedMethod::Types{};

    const auto lock = images_.hold();
    const ProbedMethod* const known = find(method);
    if (known && known->home == home && known->token == token.value() && known->types == types) return probes;
    ProbedMethod& added = methods_.emplace_back(handle, probes, home, token.value());
    added.types = std::move(types);
    switch_on(added);
    index_.put(added);
    return probes;
}

// While a profiler is loaded, Mono never frees a dynamic method, so its address stays its own.
CallProbes ProbedMethods::filter_dynamic(mono::Method method) {
    if (const ProbedMethod* const known = find(method); known && known->token == 0) return known->probes;
    const auto name = for_traces_ ? dynamic_method_name(method) : std::nullopt;
    if (!name && !find(method)) return CallProbes::none;
    const bool is_small = name && is_small_body(method.il());

    const auto lock = images_.hold();
    const Selection::Wish wish = name ? for_traces_->wish_for(*name, true) : Selection::Wish::none;
    const bool is_wanted = wish != Selection::Wish::none && !skip_for_dynamic(wish, is_small);
    ProbedMethod& added =
        methods_.emplace_back(reinterpret_cast<uintptr_t>(method.raw()), is_wanted ? trace_probes : CallProbes::none,
                              nullptr, 0, name.value_or(""), is_small);
    switch_on(added);
    index_.put(added);
    return added.probes;
}

void ProbedMethods::switch_on(ProbedMethod& method) {
    if (!of_run_) return;
    if (method.token == 0) return switch_on_dynamic(method);
    if (!method.home || !method.home->is_loaded) return;
    const auto& chosen = choice_in(method.home).of_run;
    if (!chosen || !std::ranges::binary_search(*chosen, method.token)) return;
    if (const auto& watch = of_run_->watch()) {
        method.watched.set(watched_method(method.home->image, method.token, watch->locals));
    } else {
        method.traced.set(probe_id_of(method.home->image, method.token).value_or(0));
    }
}

void ProbedMethods::switch_on_dynamic(ProbedMethod& method) {
    if (of_run_->watch() || method.dynamic_name.empty()) return;
    const Selection::Wish wish = of_run_->wish_for(method.dynamic_name, true);
    if (wish == Selection::Wish::none) return;
    std::optional<Skip> skip = skip_for_dynamic(wish, method.is_small);
    if (!skip && method.probes == CallProbes::none) skip = Skip::not_prepared;
    const auto id = skip ? std::nullopt : add_traced_method({.description = {{.name = method.dynamic_name}}});
    if (!skip && !id) skip = Skip::not_rewritable;
    of_run_->count(skip, [&] { return method.dynamic_name; });
    method.traced.set(id.value_or(0));
}

}  // namespace clrscope::agent
