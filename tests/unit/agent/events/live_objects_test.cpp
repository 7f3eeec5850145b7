// What the recording says is alive, against a heap that the test keeps itself.
#include "agent/events/live_objects.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "recording/decoder.h"

namespace clrscope::agent {
namespace {

using recording::Id;
using BytesByStack = std::map<Id, uint64_t>;

class LiveObjectsTest : public testing::Test, public WeakHandles {
public:
    bool is_alive(WeakHandle handle) const override { return uncollected_.contains(handle); }
    void release(WeakHandle handle) override { EXPECT_EQ(held_.erase(handle), 1U); }

protected:
    WeakHandle allocate(Id stack, uint64_t bytes, Id type = 1, bool is_born_old = false) {
        const WeakHandle handle{++now_};
        held_.insert(handle);
        uncollected_.insert(handle);
        live_->add({handle, bytes, now_, {}, 1, stack, type, is_born_old}, {});
        return handle;
    }

    void collect(std::initializer_list<WeakHandle> dead, bool is_full = false) {
        for (const WeakHandle handle : dead) uncollected_.erase(handle);
        live_->note_collection({.is_full = is_full}, ++now_);
        live_->look({});
    }

    BytesByStack written() {
        std::map<uint64_t, std::pair<Id, uint64_t>> objects;
        recording::Decoder decoder;
        recording::Record record;
        for (Bytes rest = encoder_.bytes(); decoder.next(rest, record).value();) {
            if (const auto* sample = std::get_if<recording::SampleRecord>(&record)) {
                objects[sample->values.at(1).amount] = {sample->stack, sample->values.at(0).amount};
            } else {
                for (const uint64_t number : std::get<recording::FreedRecord>(record).objects)
                    EXPECT_EQ(objects.erase(number), 1U);
            }
        }
        BytesByStack bytes;
        for (const auto& [number, object] : objects) bytes[object.first] += object.second;
        return bytes;
    }

    static constexpr size_t most_objects = 100;
    std::set<WeakHandle> held_;
    std::set<WeakHandle> uncollected_;
    uint64_t now_ = 0;
    recording::Encoder encoder_;
    std::unique_ptr<LiveObjects> live_ = std::make_unique<LiveObjects>(*this, encoder_, most_objects);
};

TEST_F(LiveObjectsTest, AnObjectCountsFromItsFirstCollectionToItsLast) {
    const WeakHandle brief = allocate(1, 10);
    const WeakHandle lasting = allocate(2, 20);
    EXPECT_EQ(written(), BytesByStack());
    collect({brief});
    EXPECT_EQ(written(), (BytesByStack{{2, 20}}));
    collect({lasting});
    EXPECT_EQ(written(), BytesByStack());
    EXPECT_TRUE(held_.empty());
}

TEST_F(LiveObjectsTest, OnlyAFullCollectionTestsALargeObject) {
    allocate(1, 10, 1, true);
    collect({});
    EXPECT_EQ(written(), BytesByStack());
    collect({}, true);
    EXPECT_EQ(written(), (BytesByStack{{1, 10}}));
}

TEST_F(LiveObjectsTest, UntestedObjectsCountAsTheirLikeSurvived) {
    allocate(1, 100);
    collect({allocate(1, 300), allocate(2, 100, 2)});
    allocate(1, 40);
    allocate(2, 1000, 2);
    allocate(3, 1000, 2);
    allocate(4, 7, 3);
    EXPECT_EQ(live_->finish({}), 7U);
    EXPECT_EQ(written(), (BytesByStack{{1, 110}, {4, 7}}));
}

TEST_F(LiveObjectsTest, TheDeathsOfSmallObjectsSayNothingOfLargeOnes) {
    allocate(1, 1000, 1, true);
    allocate(2, 2000, 1, true);
    collect({allocate(1, 100)});
    EXPECT_EQ(live_->finish({}), 3000U);
    EXPECT_EQ(written(), (BytesByStack{{1, 1000}, {2, 2000}}));
}

TEST_F(LiveObjectsTest, PastTheLimitFewerObjectsStandForTheSameBytes) {
    for (int each = 0; each < 5000; ++each) {
        allocate(each % 5 == 0 ? 1 : 2, 10);
        if (each % 30 == 0) collect({});
        ASSERT_LE(held_.size(), most_objects + 1);
    }
    collect({});
    BytesByStack bytes = written();
    EXPECT_EQ(bytes[1] + bytes[2], 50'000U);
    EXPECT_NEAR(static_cast<double>(bytes[1]), 10'000, 5000);
    live_.reset();
    EXPECT_TRUE(held_.empty());
}

}  // namespace
}  // namespace clrscope::agent
