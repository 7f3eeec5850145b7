// The order, pauses and cap of unsent periods, at a pace that tests/e2e/pushing cannot wait for.
#include "push/courier.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "base/file.h"
#include "profile/recording_builder.h"

namespace clrscope::push {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

class CourierTest : public testing::Test {
protected:
    using Answer = std::function<Reply(const std::string& body)>;

    struct AnsweringClient : HttpClient {
        explicit AnsweringClient(Answer given) : answer(std::move(given)) {}
        Reply post(const std::string& body, const std::stop_token& /*stop*/) override { return answer(body); }
        Answer answer;
    };

    // Each request's body is its name.
    Outcome deliver(const std::vector<std::string>& names, const Answer& answer, Courier::Limits limits) {
        std::mutex until_all_are_added;
        std::unique_lock adding(until_all_are_added);
        Courier courier(
            std::make_unique<AnsweringClient>([&](const std::string& body) {
                const std::scoped_lock added(until_all_are_added);
                posted += body;
                return answer(body);
            }),
            {.url = "URL"}, [&](const Failure& each) { news.push_back(each.cause); }, limits);
        for (const std::string& name : names) {
            EXPECT_TRUE(write_file(folder / name, name));
            courier.add(folder / name);
        }
        adding.unlock();
        return courier.finish(Courier::Clock::now() + 60s);
    }

    bool is_kept(const std::string& name) const { return std::filesystem::exists(folder / name); }

    fixtures::ScratchFolder folder;
    std::string posted;
    std::vector<std::string> news;
};

TEST_F(CourierTest, APeriodThatAlwaysFailsGivesWay) {
    const auto until_others = [&](const std::string& body) {
        return Reply{body != "a" || posted.find('c') != std::string::npos ? 200 : 500};
    };
    EXPECT_EQ(deliver({"a", "b", "c"}, until_others, {.first_pause = 1ms}).sent, 3);
    EXPECT_EQ(posted, "aaaaabca");
    EXPECT_THAT(news, ElementsAre("cannot push to URL: it answers 500", "pushing to URL works again"));
}

TEST_F(CourierTest, AnOutageKeepsTheOrderAndPausesStopGrowing) {
    const auto after_a_while = [&](const std::string&) { return Reply{posted.size() > 30 ? 200 : 0}; };
    EXPECT_EQ(deliver({"a", "b"}, after_a_while, {.first_pause = 1ms, .longest_pause = 2ms}).sent, 2);
    EXPECT_EQ(posted, std::string(31, 'a') + "b");
}

TEST_F(CourierTest, TheOldestGoAtTheCap) {
    const auto unauthorised = [](const std::string&) { return Reply{401}; };
    const Outcome outcome = deliver({"a", "b", "c", "d", "e"}, unauthorised, {.unsent_bytes = uint64_t{3} * 4096});
    EXPECT_EQ(outcome.waiting, 3);
    EXPECT_EQ(outcome.lost, 2);
    // An old one stays while it is being posted.
    EXPECT_EQ(is_kept("a") + is_kept("b") + is_kept("c"), 1);
    EXPECT_TRUE(is_kept("d") && is_kept("e"));
    EXPECT_EQ(news.front(), "unsent periods have filled their 12.0 KB");
}

TEST_F(CourierTest, TheEndDoesNotWaitForAPauseThatOutlastsIt) {
    const auto much_later = [](const std::string&) { return Reply{.status = 429, .retry_after = 1'000'000'000'000s}; };
    const auto start = Courier::Clock::now();
    EXPECT_EQ(deliver({"a", "b"}, much_later, {}).waiting, 2);
    EXPECT_LT(Courier::Clock::now() - start, 30s);
    EXPECT_EQ(posted, "a");
}

}  // namespace
}  // namespace clrscope::push
