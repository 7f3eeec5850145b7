// Adds the records of one process to a Profile.
#include "profile/process_import.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "metadata/display_name.h"
#include "symbols/demangle.h"

namespace clrscope::profile {
namespace {

// Far beyond any real time, and small enough that a time plus a process's start cannot overflow.
constexpr int64_t latest_microsecond = int64_t{1} << 50;
constexpr uint64_t latest_start_ns = uint64_t{1} << 62;

uint64_t saturated_sum(uint64_t a, uint64_t b) { return a + std::min(b, UINT64_MAX - a); }

std::string address_text(uint64_t address) {
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

Declaration declaration_of(const recording::MethodRecord& record) {
    if (record.token == 0) return {};
    const metadata::MethodName& name = record.description.compiled;
    Declaration declaration{name.types, name.name, record.type_arguments};
    declaration.type_arguments.resize(name.type_parameters.size());
    return declaration;
}

size_t bytes_in(const std::vector<std::string>& texts) {
    size_t bytes = 0;
    for (const std::string& text : texts) bytes += sizeof(std::string) + text.size();
    return bytes;
}

}  // namespace

int64_t nanoseconds_of(recording::Time time) {
    return std::clamp<int64_t>(static_cast<int64_t>(time), 0, latest_microsecond) * 1000;
}

void ProcessImport::add(const recording::ProcessRecord& record) {
    definition_bytes_ += bytes_in(record.command_line);
    process().identity = record;
    process().identity.start_unix_ns = std::min(record.start_unix_ns, latest_start_ns);
}

void ProcessImport::add(const recording::ModuleRecord& record) {
    definition_bytes_ +=
        sizeof record + record.name.size() + record.path.size() + record.identity.size() + record.pdb_id.size();
    modules_.push_back(record);
}

void ProcessImport::add(const recording::SymbolRecord& record) {
    definition_bytes_ += sizeof record + record.name.size();
    symbols_[{record.module, record.function}] = record.name;
}

void ProcessImport::add(const recording::ThreadRecord& record) {
    definition_bytes_ += sizeof(Thread) + record.name.size();
    const auto [entry, is_new] = threads_.try_emplace(record.thread, profile_.threads.size());
    if (is_new) profile_.threads.emplace_back();
    profile_.threads[entry->second] = {index_, record.os_id, record.name};
}

void ProcessImport::add(const recording::MethodRecord& record) {
    const metadata::MethodDescription& method = record.description;
    methods_.push_back(profile_.functions.size());
    profile_.functions.push_back({FrameKind::managed, metadata::display_name(method), metadata::glob_name(method),
                                  modules_[record.module].name, method.compiled.name_space,
                                  metadata::type_display_name(method), declaration_of(record)});
    count_last_function();
}

void ProcessImport::add(const recording::FrameRecord& record) {
    definition_bytes_ += sizeof(Frame) + sizeof(Index);
    frames_.push_back(profile_.frames.size());
    const bool has_tier = record.what == FrameKind::managed && record.tier <= Tier::optimised;
    profile_.frames.push_back({function_of(record), has_tier ? record.tier : Tier::none});
}

void ProcessImport::add(const recording::StacksRecord& record) {
    Index parent = stacks_[record.parent];
    for (const recording::Id frame : record.frames) {
        profile_.stacks.push_back({parent, frames_[frame]});
        parent = profile_.stacks.size() - 1;
        stacks_.push_back(parent);
    }
    within_limits_ = profile_.stacks.size() <= most_stacks;
}

void ProcessImport::add(const recording::SampleRecord& record) {
    if (process().tracing) return add_to_path(record);
    uint64_t user = 0;
    uint64_t kernel = 0;
    bool is_cpu_sample = false;
    for (const recording::Value& value : record.values) {
        if (value.what != recording::ValueKind::user_ns && value.what != recording::ValueKind::kernel_ns) continue;
        uint64_t& sum = value.what == recording::ValueKind::user_ns ? user : kernel;
        sum = saturated_sum(sum, value.amount);
        is_cpu_sample = true;
    }
    if (!is_cpu_sample && !record.values.empty()) return add_events(record);
    const int64_t time = reach(record.time);
    // The stack is still the process's own id: see `resolve_stacks`.
    within_limits_ = profile_.add_cpu_sample({time, threads_[record.thread], record.stack}, user, kernel);
    process().first_sample_ns = std::min(process().first_sample_ns.value_or(time), time);
    process().sampled.add(user, kernel);
}

void ProcessImport::add(const recording::LossRecord& record) {
    const auto [entry, is_new] = losses_.try_emplace(record.reason, process().losses.size());
    if (is_new) process().losses.push_back({record.reason});
    recording::LossRecord& loss = process().losses[entry->second];
    loss.samples = saturated_sum(loss.samples, record.samples);
    loss.cpu_ns = saturated_sum(loss.cpu_ns, record.cpu_ns);
}

void ProcessImport::add(const recording::NoticeRecord& record) {
    if (notices_.insert(record.text).second) process().notices.push_back(record.text);
}

void ProcessImport::add(const recording::UsageRecord& record) {
    reach(record.time);
    process().usage = record;
}

void ProcessImport::add(const recording::EndRecord& record) {
    reach(record.time);
    process().ended = true;
}

void ProcessImport::add(const recording::LineRecord& record) {
    const auto [entry, is_new] = files_.try_emplace(record.file, profile_.files.size());
    if (is_new) {
        definition_bytes_ += 2 * (sizeof(std::string) + record.file.size());
        profile_.files.push_back(record.file);
    }
    Frame& frame = profile_.frames[frames_[record.frame]];
    frame.file = entry->second;
    frame.line = record.line;
}

void ProcessImport::add_traced_paths() {
    for (const auto& [thread, stack, calls, self_ns] : paths_) {
        within_limits_ = within_limits_ && profile_.add_traced_path({0, thread, stack}, calls, self_ns);
        process().traced_calls += calls;
        process().traced_ns += self_ns;
    }
}

void ProcessImport::name_native_functions(symbols::SymbolFiles& files) {
    for (const auto& [place, index] : native_functions_) {
        const auto& [module_id, address] = place;
        recording::ModuleRecord& module = modules_[module_id];
        if (process().identity.is_foreign) module.path.clear();
        const auto recorded = symbols_.find(place);
        const std::string symbol =
            recorded != symbols_.end() ? recorded->second : files.name_at(module, address).value_or("");
        const std::string name =
            module.name + "!" + (symbol.empty() ? address_text(address) : symbols::demangle(symbol));
        profile_.functions[index] = {FrameKind::native, name, name, module.name};
    }
}

void ProcessImport::add_to_path(const recording::SampleRecord& record) {
    reach(record.time);
    const auto [entry, is_new] = path_indexes_.try_emplace(uint64_t{record.thread} << 32 | record.stack, paths_.size());
    if (is_new) paths_.push_back({threads_[record.thread], record.stack});
    within_limits_ = paths_.size() <= most_samples;
    TracedPath& path = paths_[entry->second];
    for (const auto& [what, amount] : record.values) {
        if (what == recording::ValueKind::calls) path.calls = saturated_sum(path.calls, amount);
        if (what == recording::ValueKind::self_ns) path.self_ns = saturated_sum(path.self_ns, amount);
    }
}

void ProcessImport::count_last_function() {
    const auto& [kind, name, glob_name, module, name_space, type, declaration, is_inlined] = profile_.functions.back();
    definition_bytes_ +=
        sizeof(Function) + name.size() + glob_name.size() + module.size() + name_space.size() + type.size();
    definition_bytes_ += bytes_in(declaration.types) + declaration.method.size() + bytes_in(declaration.type_arguments);
}

int64_t ProcessImport::reach(recording::Time time) {
    const int64_t nanoseconds = nanoseconds_of(time);
    process().duration_ns = std::max(process().duration_ns, nanoseconds);
    return nanoseconds;
}

Index ProcessImport::function_of(const recording::FrameRecord& frame) {
    if (frame.what == FrameKind::managed)
        return frame.is_inlined ? inlined_copy_of(methods_[frame.method]) : methods_[frame.method];
    const Index next = profile_.functions.size();
    if (frame.what == FrameKind::type) {
        const auto [entry, is_new] = type_functions_.try_emplace(frame.type, next);
        if (!is_new) return entry->second;
        profile_.functions.push_back(Function::of_type(frame.type));
        count_last_function();
        return next;
    }
    const Index index = frame.what == FrameKind::native
                            ? native_functions_.try_emplace({frame.module, frame.function}, next).first->second
                            : bracketed_functions_.try_emplace(frame.what, next).first->second;
    if (index != next) return index;
    profile_.functions.push_back(Function::bracketed(frame.what));
    profile_.functions.back().module = modules_[frame.what == FrameKind::native ? frame.module : 0].name;
    count_last_function();
    return index;
}

Index ProcessImport::inlined_copy_of(Index function) {
    const auto [entry, is_new] = inlined_functions_.try_emplace(function, profile_.functions.size());
    if (!is_new) return entry->second;
    Function copy = profile_.functions[function];
    copy.name += inlined_mark;
    copy.is_inlined = true;
    profile_.functions.push_back(std::move(copy));
    count_last_function();
    return entry->second;
}

}  // namespace clrscope::profile
