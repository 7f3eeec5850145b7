// Whose code a function is, which decides its colour.
#include "viewer/category.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_set>

#include "analysis/own_code.h"
#include "base/glob.h"

namespace clrscope::viewer {
namespace {

// The ways in are enough: the page gives their colour to the native code that they call.
constexpr auto gc_and_jit_globs =
    std::to_array<std::string_view>({"*clrjit*!*", "*clrgc*!*", "*!WKS::*", "*!SVR::*", "*!GCToEEInterface::*",
                                     "*!PreStubWorker*", "*!TieredCompilationManager::*", "*!sgen_*", "*!mono_gc_*",
                                     "*!mono_jit_compile_*", "*!mini_method_compile*", "*!mono_compile_method*"});

// The system cuts a thread's name at 15 bytes.
constexpr auto gc_and_jit_threads =
    std::to_array<std::string_view>({".NET Server GC", ".NET BGC", ".NET Tiered", "SGen worker"});

// Marks the functions on the stacks of all other threads.
std::vector<bool> run_by_the_program(const profile::Profile& profile) {
    std::vector<bool> is_runtimes;
    is_runtimes.reserve(profile.threads.size());
    for (const profile::Thread& thread : profile.threads) {
        const auto is_named = [&](std::string_view name) { return thread.name.starts_with(name); };
        is_runtimes.push_back(std::ranges::any_of(gc_and_jit_threads, is_named));
    }
    std::vector<bool> stacks(profile.stacks.size());
    for (const profile::Sample& sample : profile.samples()) {
        if (sample.thread == profile::no_thread || !is_runtimes[sample.thread]) stacks[sample.stack] = true;
    }
    std::vector<bool> functions(profile.functions.size());
    for (size_t i = stacks.size() - 1; i != profile::empty_stack; --i) {
        if (!stacks[i]) continue;
        stacks[profile.stacks[i].parent] = true;
        functions[profile.frames[profile.stacks[i].frame].function] = true;
    }
    return functions;
}

bool is_gc_or_jit(const profile::Function& function) {
    return std::ranges::any_of(gc_and_jit_globs,
                               [&](std::string_view glob) { return glob_matches(glob, function.name); });
}

}  // namespace

Category category_of(const profile::Function& function) {
    switch (function.kind) {
        case profile::FrameKind::managed: return analysis::is_framework(function) ? Category::framework : Category::own;
        case profile::FrameKind::native: return is_gc_or_jit(function) ? Category::gc_and_jit : Category::native;
        case profile::FrameKind::kernel: return Category::kernel;
        case profile::FrameKind::type: return Category::type;
        default: return Category::other;
    }
}

std::vector<Category> categories_of(const profile::Profile& profile) {
    const std::vector<bool> is_programs = run_by_the_program(profile);
    // A name has one colour, and several processes may each have a function of that name.
    std::unordered_set<std::string_view> programs_names;
    for (size_t i = 0; i < is_programs.size(); ++i) {
        if (is_programs[i]) programs_names.insert(profile.functions[i].name);
    }
    std::vector<Category> categories;
    categories.reserve(profile.functions.size());
    for (const profile::Function& function : profile.functions) {
        const Category category = category_of(function);
        const bool is_runtimes = category == Category::native && !programs_names.contains(function.name);
        categories.push_back(is_runtimes ? Category::gc_and_jit : category);
    }
    return categories;
}

}  // namespace clrscope::viewer
