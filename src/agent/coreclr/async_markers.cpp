// Finds the probe's markers in copied stacks, and asks again for the awaiters of a task that had none and still runs.
#include "agent/coreclr/async_markers.h"

#include <algorithm>
#include <cstring>

#include "base/duration.h"

namespace clrscope::agent {
namespace {

bool is_same_call(const AwaitMarker& one, const AwaitMarker& other) {
    return one.seal == other.seal && one.task_at_first == other.task_at_first &&
           one.chain.classes[0] == other.chain.classes[0];
}

// A task that has completed lets go of its awaiters, and a pooled one gets others each time that it is used.
bool continues(const AwaitChain& later, const AwaitChain& earlier) {
    return later.length >= earlier.length && std::ranges::equal(std::span(earlier.classes).first(earlier.length),
                                                                std::span(later.classes).first(earlier.length));
}

}  // namespace

std::optional<AwaitMarker> AwaitMarkers::find(const Snapshot& snapshot, AddressRange frame) {
    for (Address address = frame.begin; address < frame.end; address += sizeof(Address)) {
        const auto word = snapshot.word_at(address);
        if (!word) break;
        if (*word != AwaitMarker::seal_at(address)) continue;
        if (!snapshot.word_at(address + sizeof(AwaitMarker) - sizeof(Address))) break;
        AwaitMarker copy{};
        std::memcpy(&copy, snapshot.stack.data() + (address - snapshot.registers[stack_register]), sizeof copy);
        if (copy.chain.length == 0 || copy.chain.length > copy.chain.classes.size()) break;
        return latest(address, copy);
    }
    return std::nullopt;
}

// A task can run for minutes, and be awaited only some time after its start.
const AwaitMarker& AwaitMarkers::latest(Address address, const AwaitMarker& copy) {
    constexpr uint64_t first_pause_ns = 5'000'000, longest_pause_ns = 500'000'000;
    Look& look = looks_[address / sizeof(Address) % looks_.size()];
    const uint64_t now_ns = monotonic_ns();
    const bool is_recent =
        now_ns < (look.ended_ns != 0 ? look.ended_ns + first_pause_ns : look.next_ns + longest_pause_ns);
    const bool is_known = is_recent && is_same_call(look.marker, copy) && continues(look.marker.chain, copy.chain);
    if (!is_known) look = {.pause_ns = first_pause_ns, .marker = copy};
    if (now_ns < look.next_ns) return look.marker;

    // What was found serves the call's last samples, and is then dropped: another task may come to lie at its address.
    if (is_still_running(address, look.marker)) {
        look_again(address, look.marker);
    } else if (look.ended_ns == 0) {
        look.ended_ns = now_ns;
    }
    look.next_ns = now_ns + look.pause_ns;
    look.pause_ns = std::min(2 * look.pause_ns, longest_pause_ns);
    return look.marker;
}

// This thread does not hold the collector up. So it reads with care, and believes nothing if a collection came between.
void AwaitMarkers::look_again(Address address, AwaitMarker& marker) const {
    const AsyncLibrary* const library = tracking_.library();
    const uint64_t moves = tracking_.moves(), epoch = await_probe_state().epoch;
    if (!library || moves % 2 != 0) return;
    const auto read = [this](Address at) { return memory_.read<Address>(at).value_or(0); };
    const Address task = read(marker.task_variable);
    if (!is_still_running(address, marker) || read(task) != marker.chain.classes[0]) return;

    AwaitChain chain{};
    AwaitWalk(library->layout, await_probe_state().sources, read).follow(task, chain);
    const auto classes = std::span(chain.classes).first(chain.length);
    if (tracking_.moves() != moves || std::ranges::count(classes, 0) != 0 || !continues(chain, marker.chain)) return;
    marker.chain = chain;
    marker.epoch = epoch;
}

bool AwaitMarkers::is_still_running(Address address, const AwaitMarker& marker) const {
    const auto live = memory_.read<AwaitMarker>(address);
    return live && is_same_call(*live, marker) && live->task_variable == marker.task_variable;
}

}  // namespace clrscope::agent
