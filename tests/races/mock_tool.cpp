// Plays the tool, to the resident agent of this process.
#include "mock_tool.h"

#include <gtest/gtest.h>

#include "channel/rendezvous.h"
#include "channel/watched_calls.h"

namespace clrscope::agent {
namespace {

constexpr std::chrono::seconds longest_test{120};

}  // namespace

MockTool::MockTool(const channel::Settings& settings)
    : channel_(connect_to(channel::resident_socket_name(0))), is_watch_(settings.watch.has_value()) {
    const auto hello = std::get<channel::Hello>(channel_.receive(after(longest_test)).value());
    was_refused_ = hello.busy;
    if (!was_refused_) channel_.send(channel::Start{settings});
}

bool MockTool::read_until(const std::function<bool()>& is_enough) {
    const Deadline deadline = after(longest_test);
    while (!is_enough()) {
        const channel::Received received = channel_.receive(deadline).value();
        if (!read(received) || std::chrono::steady_clock::now() > deadline) {
            EXPECT_TRUE(std::holds_alternative<channel::Closed>(received)) << "message " << received.index();
            return false;
        }
    }
    return true;
}

void MockTool::stop() {
    channel_.send(channel::Stop{});
    read_until([] { return false; });
}

// False for what ends a run.
bool MockTool::read(const channel::Received& received) {
    if (const auto* const records = std::get_if<channel::Records>(&received)) {
        is_watch_ ? read_calls(records->bytes) : read_samples(records->bytes);
    } else if (const auto* const renewal = std::get_if<channel::Renew>(&received)) {
        EXPECT_TRUE(decoder_.renew(renewal->forgets_code, renewal->stacks, renewal->threads));
        ++renewals;
    } else if (std::holds_alternative<channel::NextPeriod>(received)) {
        ++periods;
    } else {
        return false;
    }
    return true;
}

void MockTool::read_samples(Bytes records) {
    const auto decoded = decoder_.decode(records, [this](const recording::Record& record) {
        const auto* const sample = std::get_if<recording::SampleRecord>(&record);
        if (!sample) return;
        for (const auto& [what, amount] : sample->values) sums[what] += amount;
    });
    EXPECT_TRUE(decoded) << decoded.error().cause;
}

void MockTool::read_calls(Bytes records) {
    std::variant<channel::CallRecord> record;
    for (recording::Decoder decoder; decoder.next(records, record).value();) {
        const auto& nodes = std::get<0>(record).variables.at(0).nodes;
        if (nodes.size() != 3) continue;  // its type was forgotten just then
        EXPECT_EQ(nodes[1].bits, nodes[2].bits);
        ++watched_calls;
    }
}

}  // namespace clrscope::agent
