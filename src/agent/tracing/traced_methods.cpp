// The methods that have had probes, by the id that those pass.
#include "agent/tracing/traced_methods.h"

#include <deque>
#include <map>
#include <mutex>

namespace clrscope::agent {
namespace {

constexpr MethodId first_method_id = truncated_method + 1;

struct MethodTable {
    std::mutex mutex;
    std::deque<TracedMethod> methods;
    // By the module's identity and the token, or by a dynamic method's name and 0.
    std::map<std::pair<std::string_view, uint32_t>, MethodId> ids;
    size_t dynamic_names = 0;
};

// Never destroyed, as the program's threads compile methods while it exits.
MethodTable& method_table() {
    static auto& table = *new MethodTable;
    return table;
}

std::pair<std::string_view, uint32_t> key_of(const TracedMethod& method) {
    return {method.module ? method.module->identity : method.description.compiled.name, method.token};
}

}  // namespace

std::optional<MethodId> add_traced_method(TracedMethod method) {
    MethodTable& table = method_table();
    const std::lock_guard lock(table.mutex);
    if (const auto known = table.ids.find(key_of(method)); known != table.ids.end()) return known->second;
    if (!method.module && table.dynamic_names++ >= most_dynamic_names) return std::nullopt;
    const auto id = static_cast<MethodId>(first_method_id + table.methods.size());
    table.ids.emplace(key_of(table.methods.emplace_back(std::move(method))), id);
    return id;
}

const TracedMethod* traced_method(MethodId id) {
    MethodTable& table = method_table();
    const std::lock_guard lock(table.mutex);
    const size_t index = id - first_method_id;
    return id >= first_method_id && index < table.methods.size() ? &table.methods[index] : nullptr;
}

}  // namespace clrscope::agent
