// Checks the calls that one agent sends, names their locals, and hands them on.
#include "target/watcher.h"

namespace clrscope::target {
namespace {

// One object holds the variables that lambdas use, and those of different blocks can share a name.
std::map<uint32_t, std::string> as_shown(std::map<uint32_t, std::string> local_names) {
    std::map<std::string, int> uses;
    for (auto& [number, name] : local_names) {
        if (name.starts_with("CS$<>8__locals")) name = "captured";
        if (const int use = ++uses[name]; use > 1) name += "#" + std::to_string(use);
    }
    return local_names;
}

}  // namespace

Expected<> Watcher::take(Bytes records) {
    std::variant<recording::NoticeRecord, recording::ProcessRecord, channel::WatchedMethodRecord, channel::CallRecord,
                 channel::WatchStatusRecord>
        record;
    for (;;) {
        const auto found = decoder_.next(records, record);
        if (!found) return fail(found.error());
        if (!*found) return {};
        // An agent that knows nothing of watches takes the order for one to sample.
        if (const auto* process = std::get_if<recording::ProcessRecord>(&record)) {
            return fail("it holds an agent that cannot watch, from clrscope " + process->agent_version,
                        "Restart the program.");
        }
        if (const auto* notice = std::get_if<recording::NoticeRecord>(&record)) {
            hold(2 * sizeof *notice + notice->text.size());
            listener_.on_notice(notice->text);
        }
        if (const auto* status = std::get_if<channel::WatchStatusRecord>(&record)) listener_.on_status(pid(), *status);
        if (const auto* method = std::get_if<channel::WatchedMethodRecord>(&record)) {
            const recording::ModuleRecord& module = method->module;
            hold(sizeof(Method) + method->name.size() + module.name.size() + module.path.size() +
                 module.identity.size() + module.pdb_id.size());
            methods_[method->id] = {*method};
        }
        if (auto* call = std::get_if<channel::CallRecord>(&record)) {
            if (auto taken = take_call(*call); !taken) return taken;
        }
    }
}

Expected<> Watcher::take_call(channel::CallRecord& record) {
    record.os_thread =
        outer_thread_id(record.os_thread, [this](const std::string& text) { listener_.on_notice(text); });
    const auto method = methods_.find(record.method);
    if (method == methods_.end()) return fail("it sent a call of a method that was never defined");
    WatchedCall call{pid(), method->second.record, record};
    for (const channel::Variable& variable : record.variables) {
        auto value = value_of(variable.nodes);
        if (!value) return fail(value.error());
        if (variable.role == channel::Role::local) {
            const auto name = name_of_local(method->second, variable.number);
            if (!name) continue;
            value->name = *name;
        }
        call.variables.push_back({variable.role, std::move(*value)});
    }
    ++calls_;
    listener_.on_call(call);
    return {};
}

// None for one that the compiler made for itself.
std::optional<std::string> Watcher::name_of_local(Method& method, uint32_t number) {
    if (!std::exchange(method.has_sought_names, true)) {
        const recording::ModuleRecord& assembly = method.record.module;
        const auto [pdb, is_new] = pdbs_.try_emplace(assembly.identity);
        if (is_new) {
            if (auto found = pdb_search_.find(assembly)) pdb->second = std::move(*found);
            if (pdb->second) hold(pdb->second->size());
        }
        if (is_new && !pdb->second) {
            listener_.on_notice(
                assembly.name +
                " has no matching portable PDB, so its locals are numbered, with the compiler's own among them.");
        }
        if (pdb->second) method.local_names = as_shown(pdb->second->local_names(method.record.token));
    }
    if (!method.local_names) return "local" + std::to_string(number);
    const auto name = method.local_names->find(number);
    return name == method.local_names->end() ? std::nullopt : std::optional(name->second);
}

}  // namespace clrscope::target
