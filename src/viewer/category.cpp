// Whose code a function is, which decides its colour.
#include "viewer/category.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/glob.h"

namespace clrscope::viewer {
namespace {

// Not all of `Microsoft`: to those who profile the C# compiler, it is their own code.
constexpr auto framework_roots = std::to_array<std::string_view>(
    {"System", "mscorlib", "netstandard", "Interop", "Internal", "Mono", "FSharp.Core", "Microsoft.FSharp",
     "Microsoft.AspNetCore", "Microsoft.Extensions", "Microsoft.Win32", "Microsoft.CSharp", "Microsoft.VisualBasic",
     "WindowsBase", "PresentationCore", "PresentationFramework"});

// The ways in are enough: the page gives their colour to the native code that they call.
constexpr auto gc_and_jit_globs =
    std::to_array<std::string_view>({"*clrjit*!*", "*clrgc*!*", "*!WKS::*", "*!SVR::*", "*!GCToEEInterface::*",
                                     "*!PreStubWorker*", "*!TieredCompilationManager::*", "*!sgen_*", "*!mono_gc_*",
                                     "*!mono_jit_compile_*", "*!mini_method_compile*", "*!mono_compile_method*"});

bool is_framework(const profile::Function& function) {
    if (function.name.starts_with("IL_STUB_")) return true;
    const std::string_view place = function.module.empty() ? function.name : function.module;
    return std::ranges::any_of(framework_roots, [&](std::string_view root) {
        return place.starts_with(root) && (place.size() == root.size() || place[root.size()] == '.');
    });
}

bool is_gc_or_jit(const profile::Function& function) {
    return std::ranges::any_of(gc_and_jit_globs,
                               [&](std::string_view glob) { return glob_matches(glob, function.name); });
}

}  // namespace

Category category_of(const profile::Function& function) {
    switch (function.kind) {
        case profile::FrameKind::managed: return is_framework(function) ? Category::framework : Category::own;
        case profile::FrameKind::native: return is_gc_or_jit(function) ? Category::gc_and_jit : Category::native;
        case profile::FrameKind::kernel: return Category::kernel;
        default: return Category::other;
    }
}

}  // namespace clrscope::viewer
