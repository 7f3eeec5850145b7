// Which periods stay: by their conditions, and by the folder's cap.
#include <gmock/gmock.h>

#include <filesystem>

#include "periods/condition.h"
#include "periods/folder.h"
#include "profile/recording_builder.h"

namespace clrscope::periods {
namespace {

namespace fs = std::filesystem;
using fixtures::ms;
using recording::Events;

constexpr Events every_event = Events::alloc | Events::heap | Events::exception | Events::lock;

TEST(Conditions, CompareRatesOverThePeriodWithAllItsProcesses) {
    const Totals totals{900 * ms, 100 * ms, 3000 * ms, 50, 3 << 20, 1 << 29};
    const Period period{{.start_unix_ns = 0, .duration_ns = 1500 * ms, .totals = totals},
                        {.start_unix_ns = 1000 * ms, .duration_ns = 1000 * ms, .totals = totals}};
    for (const char* text : {"cpu>89.9", " cpu >= 90% ", "cpu<=90", "cpu<91", "gc>9", "lock>299", "exceptions>49/s",
                             "alloc>2.9MB/s", "heap>=1g", "heap>1023 MiB"})
        EXPECT_TRUE(Condition::parse(text, every_event).value().holds_in(period)) << text;
    for (const char* text : {"cpu>90", "cpu<90", "gc>10", "lock>300", "exception>50", "alloc>3M", "heap>1GB"})
        EXPECT_FALSE(Condition::parse(text, every_event).value().holds_in(period)) << text;
}

TEST(Conditions, BadOnesAreUsageErrorsWithACure) {
    for (const char* text :
         {"", ">", "cpu", "cpu=80", "cpu>", "cpu>=", "cpu>>80", "cpu>-1", "cpu>nan", "cpu>1e3", "cpu>8.0.0", "cpu>80MB",
          "cpu>80 and gc>1", "80<cpu", "memory>1", "heap>5%", "heap>1GB/s", "alloc>MB"}) {
        const auto parsed = Condition::parse(text, every_event);
        ASSERT_FALSE(parsed) << text;
        EXPECT_TRUE(parsed.error().is_usage && !parsed.error().cure.empty()) << text;
    }
}

TEST(Conditions, TheSieveKeepsEachMatchAndTheOneBeforeItOnce) {
    Sieve sieve({Condition::parse("cpu>50", Events::cpu).value()});
    std::vector<uint32_t> kept;
    uint32_t number = 0;
    for (const uint64_t percent : {90, 0, 0, 0, 90, 90, 0, 90, 0, 0}) {
        for (const Period& each : sieve.pass({{.pid = number++, .duration_ns = 100, .totals = {percent}}}))
            kept.push_back(each[0].pid);
    }
    EXPECT_THAT(kept, testing::ElementsAre(0, 3, 4, 5, 6, 7));
}

class Folders : public testing::Test {
protected:
    static Period period_at(uint64_t second, const std::string& program = "app") {
        return {{std::vector<uint8_t>(100, 1), program, 42, second * 1000 * ms}};
    }

    std::string keep(Folder& folder, uint64_t second) {
        std::string path = folder.write(period_at(second)).value();
        EXPECT_TRUE(folder.make_fit(path));
        return path;
    }

    std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(scratch / "in"), {}); }

    fixtures::ScratchFolder scratch;
};

TEST_F(Folders, NamesSortByTimeAndHoldNothingOfAProgramsChoosing) {
    EXPECT_EQ(file_name_for(period_at(1'773'479'700, "../a b\n")[0]), "20260314T091500.000Z-_._a_b_-42.clrscope");
    Folder folder = Folder::open(scratch / "in", 1 << 20).value();
    const std::string first = keep(folder, 5);
    EXPECT_LT(first, keep(folder, 5));
    EXPECT_EQ(file_count(), 2);
}

TEST_F(Folders, TheCapHoldsInALargeFolderThatIsSeldomListed) {
    Folder unlimited = Folder::open(scratch / "in", UINT64_MAX).value();
    const uint64_t size = fs::file_size(keep(unlimited, 0));
    std::vector<std::string> paths;
    for (uint64_t second = 1; second < 300; ++second) paths.push_back(unlimited.write(period_at(second)).value());
    Folder folder = Folder::open(scratch / "in", 250 * size).value();
    for (uint64_t second = 300; second < 320; ++second) {
        paths.push_back(keep(folder, second));
        ASSERT_EQ(file_count(), 250);
        EXPECT_TRUE(fs::exists(paths.rbegin()[249]));
    }
}

TEST_F(Folders, TheNewestStaysEvenIfItIsTooLargeOrTheClockWentBack) {
    Folder folder = Folder::open(scratch / "in", 1).value();
    for (const uint64_t second : {10, 20, 5}) {
        EXPECT_TRUE(fs::exists(keep(folder, second)));
        EXPECT_EQ(file_count(), 1);
    }
}

TEST_F(Folders, OneThatIsRemovedComesBackAndOldLeftoversGo) {
    Folder folder = Folder::open(scratch / "in", 1 << 20).value();
    fs::remove_all(scratch / "in");
    keep(folder, 1);
    const std::string old = scratch / "in/.19700101T000002.000Z-app-42.clrscope.unfinished";
    const std::string young = scratch / "in/.19700101T000003.000Z-app-42.clrscope.unfinished";
    ASSERT_TRUE(write_file(old, "half") && write_file(young, "half"));
    fs::last_write_time(old, fs::last_write_time(old) - std::chrono::hours(1));
    keep(folder, 4);
    EXPECT_TRUE(!fs::exists(old) && fs::exists(young));
}

}  // namespace
}  // namespace clrscope::periods
