// What Mono tells of allocations, exceptions, monitors, collections and compilations.
#include "agent/mono/mono_events.h"

#include <algorithm>
#include <utility>

#include "base/duration.h"

namespace clrscope::agent {
namespace {

using recording::Events;

constexpr Events events_of_allocations = Events::alloc | Events::heap;
constexpr int64_t mean_sampling_gap = int64_t{64} << 10;
// SGen keeps larger objects out of its nursery.
constexpr size_t largest_small_object = 8000;

// Uneven, so that samples keep step with no pattern of the program's, yet far steadier than independent draws.
int64_t next_sampling_gap() {
    return mean_sampling_gap / 2 + static_cast<int64_t>(thread_random() % mean_sampling_gap);
}

}  // namespace

MonoEvents::MonoEvents(Outlet<MonoEvents>& outlet, EventBuffer& buffer, Events wanted, bool sees_allocations,
                       std::function<void(mono::Events)> listen)
    : outlet_(outlet),
      buffer_(buffer),
      wanted_(wanted),
      sees_allocations_(sees_allocations),
      listen_(std::move(listen)) {
    mono::Events callbacks = mono::Events::jit | mono::Events::invokes;
    if (sees_allocations && has_any(wanted, events_of_allocations)) callbacks |= mono::Events::allocations;
    if (has_any(wanted, Events::exception)) callbacks |= mono::Events::exceptions;
    if (has_any(wanted, Events::lock)) callbacks |= mono::Events::monitors;
    outlet_.plug_in(*this);
    listen_(callbacks);
}

Events MonoEvents::events() const {
    const Events offered =
        Events::exception | Events::lock | (sees_allocations_ ? events_of_allocations : Events::none);
    return (wanted_ & offered) | Events::collections | Events::compilations;
}

std::vector<std::string> MonoEvents::notices() const {
    if (sees_allocations_ || !has_any(wanted_, events_of_allocations)) return {};
    return {
        "Mono tells of allocations only if it is asked at its start. For alloc and heap, restart the program with: "
        "mono --profile=clrscope:dormant,alloc app.exe"};
}

void MonoEvents::stop() {
    listen_(mono::Events::none);
    outlet_.unplug();
}

// There is a handle only once the runtime has started.
void MonoEvents::join_mono() const {
    if (!known_to_mono_) known_to_mono_.emplace();
}

bool MonoEvents::is_alive(WeakHandle handle) const {
    join_mono();
    return mono::has_target(static_cast<mono::GcHandle>(handle));
}

void MonoEvents::release(WeakHandle handle) {
    join_mono();
    mono::free_handle(static_cast<mono::GcHandle>(handle));
}

uint64_t MonoEvents::weigh_allocation(size_t size) {
    static constinit thread_local int64_t until_sample = 0;
    size = (size + 7) / 8 * 8;  // as it lies in the heap
    if (size >= mean_sampling_gap) return size;
    // A thread's first gap is a part of one, or short-lived threads would go unseen.
    if (until_sample == 0) until_sample = 1 + static_cast<int64_t>(thread_random() % mean_sampling_gap);
    uint64_t bytes = 0;
    for (until_sample -= static_cast<int64_t>(size); until_sample <= 0; until_sample += next_sampling_gap())
        bytes += mean_sampling_gap;
    return bytes;
}

void MonoEvents::on_sampled_allocation(mono::Object object, uint64_t bytes) {
    const std::string type = object.get_class().type().name();
    const size_t size = object.size();
    // Mono frees the handles to an unloaded domain's objects itself, and gives their numbers to the program.
    const bool is_followed = has_any(wanted_, Events::heap) && object.domain() == mono::Domain::root();
    const mono::GcHandle handle = is_followed ? object.weak_handle() : mono::GcHandle{};
    const bool is_noted =
        buffer_.note_allocation({type, size, bytes, static_cast<WeakHandle>(handle), size > largest_small_object});
    if (!is_noted && handle != mono::GcHandle{}) mono::free_handle(handle);
}

void MonoEvents::on_collection(mono::GcStage stage, uint32_t generation) {
    const uint8_t own = generation == 0 ? 0 : 1;
    const uint64_t now_ns = monotonic_ns();
    if (stage == mono::GcStage::pre_stop_world_locked) {
        paused_at_ns_ = now_ns;
        buffer_.note_suspension(true);
    }
    if (stage == mono::GcStage::start) {
        began_at_ns_[own] = now_ns;
        numbers_[own] = ++collections_;
    }
    if (stage == mono::GcStage::start || stage == mono::GcStage::end) {
        // A concurrent collection begins in one pause and ends in another.
        const bool is_background = stage == mono::GcStage::start || began_at_ns_[own] < paused_at_ns_;
        const Collection collection{numbers_[own], own, 0, own == 1 && is_background, own == 1};
        if (!paused_for_ || paused_for_->generation <= own) paused_for_ = collection;
        if (stage == mono::GcStage::end) buffer_.note_collection_end(collection, began_at_ns_[own]);
    }
    if (stage != mono::GcStage::post_start_world) return;
    buffer_.note_suspension(false);
    const auto collection = std::exchange(paused_for_, std::nullopt);
    if (collection && paused_at_ns_ != 0) buffer_.note_pause(*collection, paused_at_ns_, now_ns);
}

}  // namespace clrscope::agent
