// The tool's end of one agent's channel: takes its messages, and hands its records on.
#include "target/receiver.h"

namespace clrscope::target {

Expected<> Receiver::receive() {
    while (is_open_ && !is_due()) {
        const auto received = channel_.receive();
        if (received && std::holds_alternative<channel::NothingYet>(*received)) break;
        const auto accepted = received.and_then([this](const auto& each) { return accept(each); });
        if (accepted) continue;
        is_open_ = false;
        return fail("the recording of process " + std::to_string(pid_) +
                        (has_begun_ ? " stopped: " : " did not start: ") + accepted.error().cause,
                    accepted.error().cure);
    }
    return {};
}

Expected<> Receiver::accept(const channel::Received& received) {
    if (const auto* records = std::get_if<channel::Records>(&received)) {
        return take(records->bytes).map([this] { has_begun_ = true; });
    }
    if (const auto* failed = std::get_if<channel::Failed>(&received)) return fail(failed->cause, failed->cure);
    const auto* hello = std::get_if<channel::Hello>(&received);
    if (hello && hello->protocol != channel::protocol_version) {
        return fail("it loaded the agent of clrscope " + hello->agent_version, "Install clrscope again, as a whole.");
    }
    if (std::holds_alternative<channel::Closed>(received)) is_open_ = false;
    return {};
}

}  // namespace clrscope::target
