// Whose code a function is.
#include "viewer/category.h"

#include <gtest/gtest.h>

#include "profile/stack_sums.h"

namespace clrscope::viewer {
namespace {

Category managed(const std::string& name, const std::string& assembly = "") {
    return category_of({profile::FrameKind::managed, name, name, assembly});
}

Category native(const std::string& name) { return category_of({profile::FrameKind::native, name, name}); }

TEST(Category, TheAssemblyTellsTheFrameworkFromOwnCode) {
    EXPECT_EQ(managed("Interop.Sys.Read()", "System.Private.CoreLib"), Category::framework);
    EXPECT_EQ(managed("System.String.Concat()", "mscorlib"), Category::framework);
    EXPECT_EQ(managed("System.Polyfill.Run()", "Shop"), Category::own);
    EXPECT_EQ(managed("Microsoft.CodeAnalysis.Binder.Bind()", "Microsoft.CodeAnalysis"), Category::own);
}

TEST(Category, WithoutAnAssemblyTheNameDoes) {
    EXPECT_EQ(managed("System.Linq.Enumerable.Sum()"), Category::framework);
    EXPECT_EQ(managed("Systematic.Run()"), Category::own);
    EXPECT_EQ(managed("IL_STUB_PInvoke"), Category::framework);
}

TEST(Category, TheGcAndTheJitStandOutFromNativeCode) {
    EXPECT_EQ(native("libclrjit.so!0x1a2b30"), Category::gc_and_jit);
    EXPECT_EQ(native("libcoreclr.so!WKS::gc_heap::mark_phase"), Category::gc_and_jit);
    EXPECT_EQ(native("mono-sgen!sgen_perform_collection"), Category::gc_and_jit);
    EXPECT_EQ(native("mono-sgen!mono_main"), Category::native);
    EXPECT_EQ(native("libc.so.6!read"), Category::native);
}

TEST(Category, NativeCodeThatOnlyTheGcsThreadsRanIsTheGcs) {
    fixtures::RecordingBuilder recording;
    recording.process().user("libc!start", 1).thread(2, ".NET Server GC").user("libc!start libcoreclr!unnamed", 1);
    const profile::Profile profile = fixtures::profile_of(recording);
    const std::vector<Category> categories = categories_of(profile);
    ASSERT_EQ(categories.size(), 2);
    for (size_t i = 0; i < categories.size(); ++i) {
        EXPECT_EQ(categories[i], profile.functions[i].name == "libc!start" ? Category::native : Category::gc_and_jit);
    }
}

}  // namespace
}  // namespace clrscope::viewer
