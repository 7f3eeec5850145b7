// Tells the program's own methods from the framework's, and finds the one that a stack is charged to.
#include "analysis/own_code.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/glob.h"

namespace clrscope::analysis {
namespace {

using profile::FrameKind;
using profile::Index;
using profile::Metric;

// Not all of `Microsoft`: to those who profile the C# compiler, it is their own code.
constexpr auto framework_roots = std::to_array<std::string_view>(
    {"System", "mscorlib", "netstandard", "Interop", "Internal", "Mono", "FSharp.Core", "Microsoft.FSharp",
     "Microsoft.AspNetCore", "Microsoft.Extensions", "Microsoft.Win32", "Microsoft.CSharp", "Microsoft.VisualBasic",
     "WindowsBase", "PresentationCore", "PresentationFramework"});

constexpr auto runtime_helpers = std::to_array<std::string_view>(
    {"IL_STUB_*", "(wrapper *", "System.Runtime.EH.*", "System.Runtime.ExceptionServices.*", "System.*ThrowHelper.*",
     "System.Runtime.CompilerServices.CastHelpers.*", "System.Runtime.CompilerServices.RuntimeHelpers.*",
     "System.RuntimeTypeHandle.InternalAlloc*", "System.String.FastAllocateString", "System.GC.Allocate*",
     "System.Threading.Monitor.*Enter*", "System.Threading.Monitor.*enter*", "System.Threading.Lock.*",
     "System.Diagnostics.Tracing.NativeRuntimeEventSource.*"});

// A stack is charged to the last of its frames that has the highest claim.
enum class Claim : uint8_t { none, helper, framework, dynamic, library, own };

bool is_under_framework_root(std::string_view place) {
    return std::ranges::any_of(framework_roots, [&](std::string_view root) {
        return place.starts_with(root) && (place.size() == root.size() || place[root.size()] == '.');
    });
}

std::vector<Claim> claims_of_functions(const profile::Profile& profile) {
    // Packages seldom come with their PDBs, and the program's own assemblies usually do.
    std::unordered_set<std::string_view> with_lines;
    for (const profile::Frame& frame : profile.frames) {
        if (frame.line != 0) with_lines.insert(profile.functions[frame.function].module);
    }
    const std::vector<bool> is_helper = methods_matching(profile, runtime_helpers);
    std::vector<Claim> claims(profile.functions.size(), Claim::none);
    for (size_t i = 0; i < claims.size(); ++i) {
        const profile::Function& function = profile.functions[i];
        if (function.kind != FrameKind::managed) continue;
        // Source generators put their code in the framework's namespaces.
        const bool is_frameworks = is_framework(function) || is_under_framework_root(function.name_space);
        // A compiled expression, such as a web endpoint's, may have the program's method inlined in it.
        claims[i] = is_helper[i]                           ? Claim::helper
                    : function.type.empty()                ? Claim::dynamic
                    : is_frameworks                        ? Claim::framework
                    : with_lines.contains(function.module) ? Claim::own
                                                           : Claim::library;
    }
    return claims;
}

std::vector<Index> stacks_to_best_claim(const profile::Profile& profile, Claim enough) {
    const std::vector<Claim> claims = claims_of_functions(profile);
    std::vector<Index> ends(profile.stacks.size(), profile::empty_stack);
    std::vector<Claim> best(ends.size(), Claim::none);
    for (size_t i = 1; i < ends.size(); ++i) {
        const auto [parent, frame] = profile.stacks[i];
        const Claim claim = std::min(claims[profile.frames[frame].function], enough);
        const bool is_type = profile.function_of(frame).kind == FrameKind::type && parent != profile::empty_stack;
        best[i] = std::max(best[parent], claim);
        ends[i] = claim == best[i] && !is_type ? i : ends[parent];
    }
    return ends;
}

}  // namespace

bool is_framework(const profile::Function& function) {
    return function.name.starts_with("IL_STUB_") ||
           is_under_framework_root(function.module.empty() ? function.name : function.module);
}

std::vector<bool> methods_by_users(const profile::Profile& profile) {
    std::vector<bool> marked;
    marked.reserve(profile.functions.size());
    for (const Claim claim : claims_of_functions(profile)) marked.push_back(claim >= Claim::library);
    return marked;
}

std::vector<bool> methods_matching(const profile::Profile& profile, std::span<const std::string_view> globs) {
    std::vector<bool> marked;
    marked.reserve(profile.functions.size());
    for (const profile::Function& function : profile.functions) {
        const auto matches = [&](std::string_view glob) { return glob_matches(glob, function.glob_name); };
        marked.push_back(function.kind == FrameKind::managed && std::ranges::any_of(globs, matches));
    }
    return marked;
}

std::vector<Index> stacks_without_helpers(const profile::Profile& profile) {
    return stacks_to_best_claim(profile, Claim::framework);
}

std::vector<Index> stacks_to_sites(const profile::Profile& profile) {
    return stacks_to_best_claim(profile, Claim::own);
}

bool has_type_leaves(Metric metric) {
    return metric == Metric::alloc || metric == Metric::heap || metric == Metric::exception;
}

bool is_charged_to_sites(Metric metric) {
    return has_type_leaves(metric) || metric == Metric::wall || metric == Metric::blocked || metric == Metric::lock;
}

}  // namespace clrscope::analysis
