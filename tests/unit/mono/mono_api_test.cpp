// The library's numbers against Mono's own headers, and its options.
#include <clrscope/mono.h>
#include <gmock/gmock.h>
#include <mono/metadata/profiler.h>

namespace clrscope::mono {
namespace {

template <class Ours>
void expect_same(std::initializer_list<std::pair<Ours, uint32_t>> pairs) {
    for (const auto& [ours, monos] : pairs) EXPECT_EQ(static_cast<uint32_t>(ours), monos);
}

TEST(MonoEnums, HaveTheValuesOfMonosHeaders) {
    expect_same<CallProbes>({{CallProbes::enter, MONO_PROFILER_CALL_INSTRUMENTATION_ENTER},
                             {CallProbes::enter_context, MONO_PROFILER_CALL_INSTRUMENTATION_ENTER_CONTEXT},
                             {CallProbes::leave, MONO_PROFILER_CALL_INSTRUMENTATION_LEAVE},
                             {CallProbes::leave_context, MONO_PROFILER_CALL_INSTRUMENTATION_LEAVE_CONTEXT},
                             {CallProbes::tail_call, MONO_PROFILER_CALL_INSTRUMENTATION_TAIL_CALL},
                             {CallProbes::exception_leave, MONO_PROFILER_CALL_INSTRUMENTATION_EXCEPTION_LEAVE}});
    expect_same<SampleMode>({{SampleMode::none, MONO_PROFILER_SAMPLE_MODE_NONE},
                             {SampleMode::process_time, MONO_PROFILER_SAMPLE_MODE_PROCESS},
                             {SampleMode::real_time, MONO_PROFILER_SAMPLE_MODE_REAL}});
    expect_same<CodeKind>({{CodeKind::method, MONO_PROFILER_CODE_BUFFER_METHOD},
                           {CodeKind::method_trampoline, MONO_PROFILER_CODE_BUFFER_METHOD_TRAMPOLINE},
                           {CodeKind::unbox_trampoline, MONO_PROFILER_CODE_BUFFER_UNBOX_TRAMPOLINE},
                           {CodeKind::imt_trampoline, MONO_PROFILER_CODE_BUFFER_IMT_TRAMPOLINE},
                           {CodeKind::generics_trampoline, MONO_PROFILER_CODE_BUFFER_GENERICS_TRAMPOLINE},
                           {CodeKind::specific_trampoline, MONO_PROFILER_CODE_BUFFER_SPECIFIC_TRAMPOLINE},
                           {CodeKind::helper, MONO_PROFILER_CODE_BUFFER_HELPER},
                           {CodeKind::monitor, MONO_PROFILER_CODE_BUFFER_MONITOR},
                           {CodeKind::delegate_invoke, MONO_PROFILER_CODE_BUFFER_DELEGATE_INVOKE},
                           {CodeKind::exception_handling, MONO_PROFILER_CODE_BUFFER_EXCEPTION_HANDLING}});
    expect_same<GcStage>({{GcStage::pre_stop_world, MONO_GC_EVENT_PRE_STOP_WORLD},
                          {GcStage::pre_stop_world_locked, MONO_GC_EVENT_PRE_STOP_WORLD_LOCKED},
                          {GcStage::post_stop_world, MONO_GC_EVENT_POST_STOP_WORLD},
                          {GcStage::start, MONO_GC_EVENT_START},
                          {GcStage::end, MONO_GC_EVENT_END},
                          {GcStage::pre_start_world, MONO_GC_EVENT_PRE_START_WORLD},
                          {GcStage::post_start_world, MONO_GC_EVENT_POST_START_WORLD},
                          {GcStage::post_start_world_unlocked, MONO_GC_EVENT_POST_START_WORLD_UNLOCKED}});
    expect_same<ClauseKind>({{ClauseKind::typed_catch, MONO_EXCEPTION_CLAUSE_NONE},
                             {ClauseKind::filter, MONO_EXCEPTION_CLAUSE_FILTER},
                             {ClauseKind::finally, MONO_EXCEPTION_CLAUSE_FINALLY},
                             {ClauseKind::fault, MONO_EXCEPTION_CLAUSE_FAULT}});
    expect_same<GcHandleKind>({{GcHandleKind::weak, MONO_GC_HANDLE_WEAK},
                               {GcHandleKind::weak_through_finalizer, MONO_GC_HANDLE_WEAK_TRACK_RESURRECTION},
                               {GcHandleKind::normal, MONO_GC_HANDLE_NORMAL},
                               {GcHandleKind::pinned, MONO_GC_HANDLE_PINNED}});
}

TEST(MonoOptions, SplitAtTheFirstColonAndEachFirstEqualsSign) {
    const Options options = Options::parse("mine:a=x:y=z,,flag,a=");
    EXPECT_EQ(options.name, "mine");
    EXPECT_THAT(options.items, testing::ElementsAre(Option{"a", "x:y=z"}, Option{"flag"}, Option{"a", ""}));
    EXPECT_EQ(options.find("a"), &options.items[2]);
    EXPECT_EQ(options.find("b"), nullptr);
    EXPECT_TRUE(Options::parse("mine").items.empty());
}

}  // namespace
}  // namespace clrscope::mono
