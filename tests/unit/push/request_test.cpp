// Periods that are past the limits of a default server.
#include "push/request.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <protozero/pbf_reader.hpp>

#include "base/file.h"
#include "profile/stack_sums.h"

namespace clrscope::push {
namespace {

using protozero::pbf_reader;

struct SentProfile {
    size_t plain_size = 0;
    fixtures::StackSums sums;  // of the first column
};

std::string gunzipped(const std::string& packed) {
    const fixtures::ScratchFolder folder;
    EXPECT_TRUE(write_file(folder / "gz", packed));
    std::string plain(size_t{8} << 20, '\0');
    auto* const file = gzopen((folder / "gz").c_str(), "rb");
    plain.resize(gzread(file, plain.data(), plain.size()));
    gzclose(file);
    return plain;
}

uint64_t number_in(pbf_reader message, int field) { return message.next(field) ? message.get_uint64() : 0; }

pbf_reader message_in(pbf_reader message, int field) {
    return message.next(field) ? message.get_message() : pbf_reader();
}

std::vector<pbf_reader> messages_in(pbf_reader message, int field) {
    std::vector<pbf_reader> found;
    while (message.next(field)) found.push_back(message.get_message());
    return found;
}

SentProfile only_profile_in(const std::string& request) {
    const auto series = messages_in(pbf_reader(request), 1);
    EXPECT_EQ(series.size(), 1);
    const std::string plain = gunzipped(std::string(message_in(message_in(series.at(0), 2), 1).data()));
    const pbf_reader profile(plain);
    const auto strings = messages_in(profile, 6);
    std::map<uint64_t, std::string> functions, locations;
    for (const pbf_reader& each : messages_in(profile, 5))
        functions[number_in(each, 1)] = std::string(strings.at(number_in(each, 2)).data());
    for (const pbf_reader& each : messages_in(profile, 4))
        locations[number_in(each, 1)] = functions.at(number_in(message_in(each, 4), 1));
    SentProfile sent{plain.size()};
    for (pbf_reader sample : messages_in(profile, 2)) {
        std::string stack;
        sample.next(1);
        for (const uint64_t id : sample.get_packed_uint64())
            stack.insert(0, locations.at(id) + (stack.empty() ? "" : ";"));
        sample.next(2);
        EXPECT_TRUE(sent.sums.emplace(stack, sample.get_packed_uint64().front()).second);
    }
    return sent;
}

// `light` stacks of 1 ns under each of two callers, beside one that is heavy.
void expect_folded(int light, const std::string& name_padding) {
    fixtures::RecordingBuilder recording;
    auto& process = recording.process().user("A.T.Main A.T.Left", 7);
    for (int each = 0; each < light; ++each) {
        const std::string leaf = "A.T.Leaf" + std::to_string(each) + name_padding;
        process.user("A.T.Main A.T.Left " + leaf, 1).user("A.T.Main A.T.Right " + leaf, 1);
    }
    process.user("A.T.Main A.T.Right A.T.Heavy", 1000).end();

    const SentProfile sent = only_profile_in(request_for(fixtures::profile_of(recording), {}).value());
    EXPECT_LE(sent.plain_size, size_t{2} << 20);
    EXPECT_LE(sent.sums.size(), 16'000);
    EXPECT_GT(sent.sums.size(), light / 2);
    EXPECT_EQ(sent.sums.at("A.T.Main();A.T.Left()"), 7);
    EXPECT_EQ(sent.sums.at("A.T.Main();A.T.Right();A.T.Heavy()"), 1000);
    EXPECT_GT(sent.sums.at("A.T.Main();A.T.Right();[other]"), 0);
    std::map<bool, uint64_t> by_caller;
    for (const auto& [stack, sum] : sent.sums) by_caller[stack.starts_with("A.T.Main();A.T.Left()")] += sum;
    EXPECT_EQ(by_caller[true], light + 7);
    EXPECT_EQ(by_caller[false], light + 1000);
}

TEST(PushRequest, TooManyStacksAreFoldedWithTheirSumsKept) { expect_folded(8100, ""); }

TEST(PushRequest, TooManyBytesAreFoldedLikewise) { expect_folded(1200, std::string(2000, 'x')); }

}  // namespace
}  // namespace clrscope::push
