// The numbering of frames and stacks, and the table that remembers them.
#include "agent/definitions.h"

#include <map>
#include <random>

#include "agent/written_records.h"

namespace clrscope::agent {
namespace {

TEST(FlatMap, AgreesWithAnOrderedMapWhileItGrowsAndErases) {
    std::mt19937_64 random(1);
    FlatMap<int> flat(1 << 16);
    std::map<uint64_t, int> truth;
    for (int step = 1; step <= 30'000; ++step) {
        const uint64_t key = (random() % 4000 + 1) << (random() % 3 * 16);
        const int* found = flat.find(key);
        const auto [entry, is_new] = truth.try_emplace(key, step);
        ASSERT_EQ(found ? *found : 0, is_new ? 0 : entry->second) << step;
        if (is_new) flat.insert(key, step);
        if (step % 7000 != 0) continue;
        flat.erase_if([](uint64_t, int value) { return value % 3 == 0; });
        std::erase_if(truth, [](const auto& each) { return each.second % 3 == 0; });
    }
}

TEST(FlatMap, ForgetsAtItsLimitButNeverGivesAWrongValue) {
    FlatMap<uint64_t> flat(64);
    for (uint64_t key = 1; key <= 1000; ++key) {
        flat.insert(key, key * 3);
        ASSERT_NE(flat.find(key), nullptr);
    }
    size_t kept = 0;
    for (uint64_t key = 1; key <= 1000; ++key) {
        const uint64_t* found = flat.find(key);
        kept += found ? 1 : 0;
        ASSERT_TRUE(!found || *found == key * 3);
    }
    EXPECT_LT(kept, 64U);
}

class DefinedStacks : public testing::Test {
protected:
    DefinedStacks() {
        const Id module = definitions.define(recording::ModuleRecord{});
        for (uint64_t function = 0; function < 4; ++function) {
            definitions.define(recording::FrameRecord{recording::FrameKind::native, 0, {}, module, function});
        }
    }

    void expect_read_back(const std::map<Id, std::vector<Id>>& stacks) {
        std::vector<std::pair<Id, Id>> parent_and_frame(1);
        for (const auto& record : written.all<recording::StacksRecord>()) {
            Id parent = record.parent;
            for (const Id frame : record.frames) {
                parent_and_frame.emplace_back(parent, frame);
                parent = parent_and_frame.size() - 1;
            }
        }
        for (const auto& [stack, expected] : stacks) {
            std::vector<Id> frames;
            for (Id at = stack; at != 0; at = parent_and_frame.at(at).first) {
                frames.push_back(parent_and_frame.at(at).second);
            }
            ASSERT_EQ(frames, expected) << stack;
        }
    }

    std::vector<Id> random_frames(size_t count) {
        std::vector<Id> frames(count);
        for (Id& frame : frames) frame = random() % 4 + 1;
        return frames;
    }

    std::mt19937 random{1};
    WrittenRecords written;
    Definitions definitions{written.encoder};
};

TEST_F(DefinedStacks, EachHasOneNumberWhicheverThreadMeetsIt) {
    std::array<StackPath, 3> paths;
    std::map<std::vector<Id>, Id> numbers;
    std::map<Id, std::vector<Id>> stacks;
    for (int step = 0; step < 3000; ++step) {
        std::vector<Id> frames = random_frames(random() % 6 + 1);
        Id stack = definitions.stack_of(frames, paths[random() % paths.size()]);
        if (step % 3 == 0) {
            frames.insert(frames.begin(), 2);
            stack = definitions.stack_with_callee(stack, 2);
        }
        ASSERT_EQ(numbers.try_emplace(frames, stack).first->second, stack);
        ASSERT_EQ(stacks.try_emplace(stack, frames).first->second, frames);
    }
    expect_read_back(stacks);
}

TEST_F(DefinedStacks, StayRightWhenThereAreTooManyToRemember) {
    StackPath path;
    std::map<Id, std::vector<Id>> stacks;
    for (int step = 0; step < 250; ++step) {
        const std::vector<Id> frames = random_frames(1000);
        stacks[definitions.stack_of(frames, path)] = frames;
    }
    ASSERT_EQ(stacks.size(), 250U);
    expect_read_back(stacks);
}

TEST_F(DefinedStacks, FramesThatAreOnlyAKindAreWrittenOnce) {
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(definitions.define(recording::FrameRecord{recording::FrameKind::kernel}), 5U);
        EXPECT_EQ(definitions.define(recording::FrameRecord{recording::FrameKind::stub}), 6U);
    }
    EXPECT_EQ(written.all<recording::FrameRecord>().size(), 6U);
}

}  // namespace
}  // namespace clrscope::agent
