// The tool's end of one agent's channel: takes its messages, and hands its records on.
#include "target/receiver.h"

#include <algorithm>
#include <utility>

namespace clrscope::target {
namespace {

// A stream can be endless, and the tool has other agents and Ctrl-C to attend to.
constexpr std::chrono::milliseconds longest_turn{50};
// Three bytes can stand for a string of 128 KB.
constexpr size_t bytes_taken_at_once = 256;
constexpr size_t most_held_bytes = size_t{512} << 20;

uint64_t take_varint(Bytes& input) {
    uint64_t number = 0;
    for (int shift = 0; !input.empty() && shift < 64; shift += 7) {
        const uint8_t byte = input.front();
        input = input.subspan(1);
        number |= uint64_t{byte & 0x7fU} << shift;
        if (byte < 0x80) break;
    }
    return number;
}

// Each is a kind, a size and a body. It is for the decoder to say what is wrong with them.
Bytes first_few_of(Bytes records) {
    Bytes rest = records;
    while (!rest.empty() && records.size() - rest.size() < bytes_taken_at_once) {
        take_varint(rest);
        const uint64_t size = take_varint(rest);
        rest = rest.subspan(std::min<uint64_t>(size, rest.size()));
    }
    return records.first(records.size() - rest.size());
}

}  // namespace

Expected<> Receiver::receive() {
    is_behind_ = true;
    for (const Deadline end = after(longest_turn); is_open_ && !is_due() && after({}) < end;) {
        Expected<> accepted;
        if (untaken_.empty()) {
            const auto received = channel_.receive();
            is_behind_ = !received || !std::holds_alternative<channel::NothingYet>(*received);
            if (!is_behind_) break;
            accepted = received.and_then([this](const auto& each) { return accept(each); });
        } else {
            accepted = take_some();
        }
        if (accepted) continue;
        is_open_ = false;
        return fail(
            "the recording of process " + std::to_string(pid_) + (has_begun_ ? " stopped: " : " did not start: ") +
                accepted.error().cause,
            accepted.error().cure.empty() ? "Try again. If it recurs, restart the program." : accepted.error().cure);
    }
    return {};
}

Expected<> Receiver::take_some() {
    const Bytes some = first_few_of(untaken_);
    untaken_ = untaken_.subspan(some.size());
    if (auto taken = take(some); !taken) return taken;
    has_begun_ = true;
    if (held_bytes_ <= most_held_bytes) return {};
    return fail("it has defined more than the limit of 512 MB of modules, methods, frames and threads",
                "Record for less time.");
}

uint32_t Receiver::outer_thread_id(uint32_t own_id, const std::function<void(const std::string&)>& on_first_miss) {
    const auto outer = thread_ids_.outer_id_of(own_id);
    if (!outer && !std::exchange(has_missed_a_thread_, true))
        on_first_miss("Some short-lived threads have the ids by which the program knew them, inside its container.");
    return outer.value_or(own_id);
}

Expected<> Receiver::accept(const channel::Received& received) {
    if (const auto* records = std::get_if<channel::Records>(&received)) {
        untaken_ = records->bytes;
        thread_ids_.expire();
        start_frame();
        return {};
    }
    if (const auto* failed = std::get_if<channel::Failed>(&received)) return fail(failed->cause, failed->cure);
    const auto* hello = std::get_if<channel::Hello>(&received);
    if (hello && hello->protocol != channel::protocol_version) {
        return fail("it loaded the agent of clrscope " + hello->agent_version, "Install clrscope again, as a whole.");
    }
    if (std::holds_alternative<channel::Closed>(received)) is_open_ = false;
    return hear(received);
}

}  // namespace clrscope::target
