// Follows the compiler, overrules it for two methods, and describes the code that it made.
#include <atomic>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

Json json_of(const std::vector<CodeRange>& ranges) {
    Json list = Json::array();
    for (const auto& [start, size] : ranges) list.push_back({start, size});
    return list;
}

Json json_of(const std::vector<IlToNativeMapEntry>& map) {
    Json list = Json::array();
    for (const auto& [il, start, end] : map) list.push_back({il, start, end});
    return list;
}

class CompilerLog : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask2(EventMask::monitor_jit_compilation | EventMask::monitor_cache_searches,
                                       HighEventMask::monitor_dynamic_function_unloads);
    }

    Status jit_compilation_started(FunctionId, bool) override {
        ++started_here;
        return ok;
    }
    Status jit_compilation_finished(FunctionId function, Status status, bool) override {
        ++finished_here;
        if (function == hot_) ++hot_tiers_;
        return status;
    }

    Result<bool> jit_inlining(FunctionId caller, FunctionId callee) override {
        if (callee == never_inlined_) note("inlining", {caller, callee});
        return callee != never_inlined_;
    }

    Result<bool> jit_cached_function_search_started(FunctionId function) override { return function != never_cached_; }
    Status jit_cached_function_search_finished(FunctionId function, JitCache result) override {
        if (function == cached_ || function == never_cached_) note("cached", {function, result});
        return ok;
    }

    Status dynamic_method_jit_compilation_started(FunctionId function, bool, Blob il) override {
        ++started_here;
        const DynamicFunctionInfo info = runtime().get_dynamic_function_info(function).value();
        if (!info.name.starts_with("Emitted")) return ok;
        emitted_ = function;
        note("dynamic", {{"name", info.name}, {"module", info.module}, {"signature", info.signature}, {"il", il}});
        return ok;
    }
    Status dynamic_method_jit_compilation_finished(FunctionId function, Status status, bool) override {
        ++finished_here;
        if (function != emitted_) return ok;
        const Address start = runtime().get_code_info(function)->start;
        note("dynamic code", {{"status", status},
                              {"start", start},
                              {"is_dynamic", runtime().is_function_dynamic(function)},
                              {"from_ip", runtime().get_function_from_ip(start)},
                              {"is_found_by_ip3", runtime().get_function_from_ip3(start)->function == function}});
        return ok;
    }
    Status dynamic_method_unloaded(FunctionId function) override {
        if (function == emitted_) is_emitted_unloaded_ = true;
        return ok;
    }

    void checkpoint(std::string_view name, Values values) override {
        if (name == "watch") {
            never_inlined_ = FunctionId{values[0]};
            cached_ = FunctionId{values[1]};
            never_cached_ = FunctionId{values[2]};
            hot_ = FunctionId{values[3]};
        }
        if (name == "started") answer(values, started_here);
        if (name == "finished") answer(values, finished_here);
        if (name == "tiers") answer(values, hot_tiers_);
        if (name == "is unloaded") answer(values, is_emitted_unloaded_);
        if (name == "function") on_native_thread([&] { describe(FunctionId{values[0]}); });
        if (name == "code") on_native_thread([&] { describe_code(FunctionId{values[0]}); });
    }

    void describe(FunctionId id) const {
        const Runtime& clr = runtime();
        const FunctionInfo plain = clr.get_function_info(id).value();
        const FunctionInfo2 info = clr.get_function_info2(id).value();
        const auto [token, metadata] = clr.get_token_and_meta_data_from_function(id).value();
        const auto instantiate = [&](const std::vector<ClassId>& arguments) {
            return clr.get_function_from_token_and_type_args(info.module, info.token, info.class_id, arguments);
        };
        note("function", {{"id", id},
                          {"plain", {plain.class_id, plain.module, plain.token}},
                          {"info", {info.class_id, info.module, info.token, info.type_arguments}},
                          {"name", metadata.get_method_props(token)->name},
                          {"is_dynamic", clr.is_function_dynamic(id)},
                          {"from_token", clr.get_function_from_token(info.module, info.token)},
                          {"from_arguments", instantiate(info.type_arguments)},
                          {"from_none", instantiate({ClassId{}})}});
    }

    void describe_code(FunctionId id) const {
        const Runtime& clr = runtime();
        Json tiers = Json::array();
        for (const Address start : clr.get_native_code_start_addresses(id).value()) {
            const std::vector<CodeRange> ranges = clr.get_code_info4(start).value();
            const Address last = start + ranges.at(0).size - 1;
            tiers.push_back({{"ranges", json_of(ranges)},
                             {"map", json_of(clr.get_il_to_native_mapping3(start).value())},
                             {"owners",
                              {clr.get_function_from_ip(start), clr.get_function_from_ip2(last)->function,
                               clr.get_function_from_ip3(last)->function}}});
        }
        const auto times_in = [&](const Enumerator<FunctionVersion>& compiled) {
            return std::count(compiled.begin(), compiled.end(), FunctionVersion{id});
        };
        note("code", {{"id", id},
                      {"tiers", tiers},
                      {"ranges",
                       {json_of({clr.get_code_info(id).value()}), json_of(clr.get_code_info2(id).value()),
                        json_of(clr.get_code_info3(id, {}).value())}},
                      {"maps", Json::array({json_of(clr.get_il_to_native_mapping(id).value()),
                                            json_of(clr.get_il_to_native_mapping2(id, {}).value())})},
                      {"enumerated", {times_in(*clr.enum_jited_functions()), times_in(*clr.enum_jited_functions2())}}});
    }

    static inline thread_local int started_here = 0;
    static inline thread_local int finished_here = 0;
    std::atomic<FunctionId> never_inlined_{}, cached_{}, never_cached_{}, hot_{}, emitted_{};
    std::atomic<int> hot_tiers_ = 0;
    std::atomic<bool> is_emitted_unloaded_ = false;
};

TEST_PROFILER(CompilerLog, "compiling");

}  // namespace
}  // namespace clrscope::tests
