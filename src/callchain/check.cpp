// Resolves a whole call-chain profile, and keeps what crossgen2 can use of it.
#include "callchain/check.h"

#include <optional>
#include <unordered_map>

#include "callchain/resolve.h"

namespace clrscope::callchain {

Expected<Checked> check(const Chains& chains, const References& references) {
    Checked checked{.attempted = chains.names().size()};
    std::unordered_map<std::string, NameIndex> by_identity;
    std::vector<std::optional<NameIndex>> methods;
    for (const std::string& name : chains.names()) {
        const auto method = resolve(name, references);
        if (!method) {
            checked.unresolved.push_back({name, method.error().cause});
            methods.emplace_back();
            continue;
        }
        if (method->overloads > 1) checked.overloaded.push_back({name, method->overloads, method->chosen});
        const auto [entry, is_new] = by_identity.try_emplace(method->identity);
        if (is_new) entry->second = checked.cleaned.name(name);
        methods.emplace_back(entry->second);
    }
    for (const auto& [caller, callee, count] : chains.edges()) {
        if (!methods[caller] || !methods[callee]) continue;
        if (checked.cleaned.add(checked.cleaned.edge(*methods[caller], *methods[callee]), count)) continue;
        return fail("under the key \"" + chains.names()[caller] + "\", the counts of \"" + chains.names()[callee] +
                        "\" and its other spellings add up past 64 bits",
                    "Scale the counts down.");
    }
    return checked;
}

}  // namespace clrscope::callchain
