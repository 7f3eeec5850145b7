// Recordings becoming a Profile.
#include <dlfcn.h>
#include <gmock/gmock.h>

#include "profile/stack_sums.h"

extern "C" int function_of_this_test() { return 1; }

namespace clrscope::profile {
namespace {

using namespace fixtures;
using testing::HasSubstr;

TEST(FromRecording, StacksComeRootFirstWithTheirValues) {
    const Profile profile = shop_profile();
    EXPECT_EQ(stack_sums(profile),
              (StackSums{{"libc!start;Shop.App.Main();Shop.Cart.Total()", 40 * ms},
                         {"libc!start;Shop.App.Main();Shop.Cart.Total();Json.Text.Parse();Json.Text.Parse()", 25 * ms},
                         {"libc!start;Shop.App.Main();Shop.Cart.Save();libc!write;[kernel]", 10 * ms},
                         {"libc!start;Shop.App.Main();Shop.Cart.Save();libc!write", 5 * ms},
                         {"[truncated];Json.Text.Parse()", 12 * ms},
                         {"libc!start;libcoreclr!gc", 8 * ms}}));
    EXPECT_EQ(profile.total(Metric::user), 90 * ms);
    EXPECT_EQ(profile.total(Metric::kernel), 10 * ms);
    EXPECT_EQ(profile.total(Metric::samples), 7);
    EXPECT_EQ(profile.processes[0].first_sample_ns, 100 * ms);
    EXPECT_EQ(profile.processes[0].duration_ns, 1000 * ms);
}

TEST(FromRecording, NativeFramesAreNamedByALaterSymbolOrByTheirAddress) {
    RecordingBuilder recording;
    recording.process()
        .write(recording::ModuleRecord{false, "libcoreclr.so", "/no/such/libcoreclr.so"})
        .write(recording::FrameRecord{.what = FrameKind::native, .module = 1, .function = 0x1a2b30, .offset = 7})
        .write(recording::FrameRecord{.what = FrameKind::native, .module = 1, .function = 0x40})
        .write(recording::FrameRecord{.what = FrameKind::stub})
        .write(recording::FrameRecord{.what = static_cast<FrameKind>(99)})
        .write(recording::StacksRecord{0, {1, 2}})
        .write(recording::StacksRecord{2, {3, 4}})
        .write(recording::SampleRecord{{}, 1, 4, {{recording::ValueKind::user_ns, 5}}})
        .write(recording::SymbolRecord{1, 0x40, "_ZN3Jit7compileEi"});
    EXPECT_EQ(stack_sums(profile_of(recording)),
              (StackSums{{"libcoreclr.so!0x1a2b30;libcoreclr.so!Jit::compile(int);[stub];[unknown]", 5}}));
}

TEST(FromRecording, AFrameWithoutASymbolRecordIsNamedFromTheSameBuildOnly) {
    Dl_info place{};
    ASSERT_NE(dladdr(reinterpret_cast<void*>(&function_of_this_test), &place), 0);
    const auto address =
        reinterpret_cast<uint64_t>(&function_of_this_test) - reinterpret_cast<uint64_t>(place.dli_fbase);
    const auto name_with_build_id = [&](const std::string& build_id) {
        RecordingBuilder recording;
        recording.process()
            .write(recording::ModuleRecord{false, "test", CLRSCOPE_THIS_PROGRAM, build_id})
            .write(recording::FrameRecord{.what = FrameKind::native, .module = 1, .function = address});
        return profile_of(recording).functions.at(0).name;
    };
    EXPECT_EQ(name_with_build_id(CLRSCOPE_THIS_BUILD_ID), "test!function_of_this_test");
    EXPECT_THAT(name_with_build_id("00ff00ff"), testing::StartsWith("test!0x"));
}

TEST(FromRecording, EachProcessAndFileHasItsOwnIds) {
    RecordingBuilder first;
    first.process(1).user("A.T.One", 1);
    first.process(2).user("A.T.Two", 2).user("A.T.One", 4);
    RecordingBuilder second;
    second.process(1).user("A.T.Three", 8).user("A.T.One", 16);
    const Profile profile = profile_of(second, profile_of(first));
    EXPECT_EQ(stack_sums(profile), (StackSums{{"A.T.One()", 21}, {"A.T.Two()", 2}, {"A.T.Three()", 8}}));
    EXPECT_EQ(profile.processes.at(2).source, 1);
}

TEST(FromRecording, ARenamedThreadKeepsItsSamples) {
    RecordingBuilder recording;
    recording.process().user("A.T.M", 1).thread(1, "renamed").user("A.T.M", 1);
    const Profile profile = profile_of(recording);
    ASSERT_EQ(profile.threads.size(), 1);
    EXPECT_EQ(profile.threads[0].name, "renamed");
}

TEST(FromRecording, ValuesOfALaterVersionAreNotCpuSamples) {
    RecordingBuilder recording;
    recording.process().user("A.T.M", 3).sample("A.T.M", {static_cast<recording::ValueKind>(40), 1000});
    const Profile profile = profile_of(recording);
    EXPECT_EQ(profile.total(Metric::samples), 1);
    EXPECT_EQ(profile.total(Metric::cpu), 3);
}

TEST(FromRecording, LossesAddUpByReasonAndNoticesComeOnce) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    app.write(recording::LossRecord{"full", 2, 20}).write(recording::LossRecord{"busy", 1, 0});
    app.write(recording::LossRecord{"full", 3, 30});
    app.write(recording::NoticeRecord{"Hello."}).write(recording::NoticeRecord{"Hello."});
    Process process = profile_of(recording).processes.at(0);
    ASSERT_EQ(process.losses.size(), 2);
    EXPECT_EQ(process.losses[0].fields(), std::tuple("full", 5U, 50U));
    EXPECT_THAT(process.notices, testing::ElementsAre("Hello."));
}

TEST(FromRecording, TheRateReachedIsAgainstTheKernelsCountAndNotTheSamplesWeights) {
    RecordingBuilder recording;
    ProcessBuilder& app = recording.process();
    for (int i = 0; i < 8; ++i) app.user("A.T.M", 1 * ms);
    app.kernel("A.T.M", 4 * ms).usage(20 * ms).end();
    const Process process = profile_of(recording).processes.at(0);
    EXPECT_DOUBLE_EQ(process.reached_hz().value(), 500);
    EXPECT_DOUBLE_EQ(process.coverage().value(), 0.6);
}

TEST(FromRecording, SamplesAfterAKilledProcesssLastUsageDoNotRaiseItsCoverage) {
    RecordingBuilder recording;
    recording.process().at_ms(10).user("A.T.M", 5 * ms).usage(10 * ms).at_ms(20).user("A.T.M", 5 * ms);
    EXPECT_DOUBLE_EQ(profile_of(recording).processes.at(0).coverage().value(), 0.5);
    EXPECT_FALSE(shop_profile().processes.at(0).coverage());
}

TEST(FromRecording, ValuesThatWouldOverflowAreRefused) {
    RecordingBuilder recording;
    recording.process().user("A.T.M", INT64_MAX).kernel("A.T.M", 1);
    const ScratchFolder folder;
    Profile profile;
    EXPECT_THAT(add_recording(profile, recording.save(folder / "a")).error().cause, HasSubstr("past a limit"));
}

TEST(Metrics, OneThatTheRecordingLacksSaysWhatItHas) {
    const Profile profile = shop_profile();
    EXPECT_EQ(profile.metric_named(""), Metric::cpu);
    EXPECT_EQ(profile.metric_named("kernel"), Metric::kernel);
    for (const char* name : {"wall", "lock", "alloc", "heap", "exception", "time", "calls"}) {
        const Failure failure = profile.metric_named(name).error();
        EXPECT_THAT(failure.cure, HasSubstr("cpu, user, kernel, samples"));
        EXPECT_FALSE(failure.is_usage);
    }
    EXPECT_TRUE(profile.metric_named("cpus").error().is_usage);
}

}  // namespace
}  // namespace clrscope::profile
