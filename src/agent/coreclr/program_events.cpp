// What CoreCLR tells of allocations, exceptions, locks, collections and compilations.
#include "agent/coreclr/program_events.h"

#include <array>
#include <cmath>
#include <thread>
#include <utility>

#include "agent/coreclr/event_masks.h"
#include "agent/own_threads.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

using recording::Events;

// As in the runtime's manifest, ClrEtwAll.man.
enum class RuntimeEvent : uint32_t {
    gc_start = 1,
    gc_end = 2,
    allocation_tick = 10,
    exception_thrown = 80,
    contention_start = 81,
    contention_stop = 91,
    allocation_sampled = 303,
};

constexpr uint64_t gc_keyword = 0x1;
constexpr uint64_t contention_keyword = 0x4000;
constexpr uint64_t exception_keyword = 0x8000;
constexpr uint64_t allocation_sampling_keyword = 0x80000000000;

constexpr uint32_t small_object_heap = 0;
constexpr uint32_t background_collection = 1;
constexpr uint8_t oldest_generation = 2;
constexpr uint8_t induced_reason = 1;
constexpr uint8_t any_other_reason = 255;
constexpr double mean_bytes_between_samples = 100 * 1024;
constexpr int64_t bytes_between_ticks = int64_t{100} * 1024;
constexpr size_t handles_destroyed_at_once = 256;

template <class Field>
Field next_field(PayloadReader& payload) {
    return payload.read<Field>().value_or({});
}

// Such a call makes its thread one of the runtime's, which may then no longer ask about addresses.
void on_a_thread_apart(const char* name, FunctionRef<void()> call) {
    start_own_thread(name, [call] {
        allow_signals_of_managed_code();
        call();
    }).join();
}

}  // namespace

ProgramEvents::ProgramEvents(const Runtime& runtime, unsigned major_version, Outlet<ProgramEvents>& outlet,
                             EventBuffer& buffer, Events wanted)
    : runtime_(runtime), outlet_(outlet), buffer_(buffer), wanted_(wanted), samples_at_random_(major_version >= 10) {}

// A collection that takes longer than this leaves some weak handles behind, which keep nothing alive.
ProgramEvents::~ProgramEvents() {
    stop();
    for (int tries = 0; !released_.empty() && tries < 2000; ++tries) {
        if (tries != 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        destroy_released_handles();
    }
    outlet_.unplug();
}

// A process's first session costs it a tenth of a second of reflection, which collections alone are not worth.
Status ProgramEvents::start() {
    outlet_.plug_in(*this);
    const EventMask callbacks = EventMask::monitor_suspends | EventMask::monitor_jit_compilation;
    if (!needs_session()) return add_events(runtime_, callbacks, HighEventMask::basic_gc);
    return add_events(runtime_, callbacks, HighEventMask::monitor_event_pipe).and_then([this] {
        return start_session();
    });
}

Status ProgramEvents::start_session() {
    ProviderConfig provider{runtime_provider, gc_keyword, EventLevel::informational};
    if (wants(Events::exception)) provider.keywords |= exception_keyword;
    if (wants(Events::lock)) provider.keywords |= contention_keyword;
    if (wants(Events::alloc | Events::heap) && samples_at_random_) provider.keywords |= allocation_sampling_keyword;
    if (wants(Events::alloc | Events::heap) && !samples_at_random_) provider.level = EventLevel::verbose;

    Result<EventPipeSessionId> started = HResult::fail;
    on_a_thread_apart("clrscope-events", [&] { started = runtime_.event_pipe_start_session({&provider, 1}); });
    session_ = started.value_or({});
    return started.status();
}

Events ProgramEvents::events() const { return wanted_ | Events::collections | Events::compilations; }

std::string ProgramEvents::reason_for_collection(uint32_t code) const {
    constexpr std::array reasons{
        "small allocation", "induced",    "low memory", "other",      "large allocation", "out of space",
        "out of space",     "induced",    "stress",     "low memory", "induced",          "low memory",
        "provisional mode", "low memory", "tuning",     "tuning",     "tuning",           "induced"};
    return code < reasons.size() ? reasons[code] : code == any_other_reason ? "allocation" : "other";
}

bool ProgramEvents::collect_everything() {
    bool has_collected = false;
    on_a_thread_apart("clrscope-gc", [&] { has_collected = static_cast<bool>(runtime_.force_gc()); });
    return has_collected;
}

// The outlet stays, as the handles that remain must not be destroyed during a collection.
void ProgramEvents::stop() {
    const EventPipeSessionId session = std::exchange(session_, {});
    if (session == EventPipeSessionId{}) return;
    const auto stop_session = [&] { static_cast<void>(runtime_.event_pipe_stop_session(session)); };
    try {
        on_a_thread_apart("clrscope-events", stop_session);
    } catch (const std::exception&) {
        stop_session();  // a session must not outlive its recording, even where no thread can be had
    }
}

bool ProgramEvents::is_alive(WeakHandle handle) const {
    return runtime_.get_object_id_from_handle(static_cast<ObjectHandleId>(handle)).value_or({}) != ObjectId{};
}

void ProgramEvents::release(WeakHandle handle) {
    released_.push_back(handle);
    if (released_.size() % handles_destroyed_at_once == 0) destroy_released_handles();
}

// The collector reads its table of handles without a lock, and does not stop this thread.
void ProgramEvents::destroy_released_handles() {
    while (!released_.empty()) {
        const std::lock_guard lock(collector_mutex_);
        if (paused_at_ns_ != 0) return;
        for (size_t count = std::min(released_.size(), handles_destroyed_at_once); count != 0; --count) {
            static_cast<void>(runtime_.destroy_handle(static_cast<ObjectHandleId>(released_.back())));
            released_.pop_back();
        }
    }
}

void ProgramEvents::on_event(const DeliveredEvent& event) {
    if (!is_of_the_runtime(event.provider)) return;
    PayloadReader payload(event.data);
    switch (static_cast<RuntimeEvent>(event.id)) {
        case RuntimeEvent::gc_start: return on_collection_start(payload);
        case RuntimeEvent::gc_end: return on_collection_end(payload);
        case RuntimeEvent::allocation_tick: return on_allocation_tick(payload);
        case RuntimeEvent::allocation_sampled: return on_allocation_sample(payload);
        case RuntimeEvent::exception_thrown: return buffer_.note_exception(payload.read_string().value_or(""));
        case RuntimeEvent::contention_start: return buffer_.begin_wait();
        case RuntimeEvent::contention_stop: return buffer_.end_wait();
        default: return;
    }
}

bool ProgramEvents::is_of_the_runtime(EventPipeProviderId provider) {
    if (provider_ == EventPipeProviderId{} &&
        runtime_.event_pipe_get_provider_info(provider).value_or("") == runtime_provider)
        provider_ = provider;
    return provider == provider_;
}

// Before .NET 10. It comes for the object that takes a heap past 100 KB since its last one, and stands for all of
// those.
void ProgramEvents::on_allocation_tick(PayloadReader payload) {
    next_field<uint32_t>(payload);
    const auto heap = next_field<uint32_t>(payload);
    next_field<uint16_t>(payload);
    const auto bytes = next_field<uint64_t>(payload);
    next_field<ClassId>(payload);
    const std::string type = payload.read_string().value_or("");
    next_field<uint32_t>(payload);
    const auto object = next_field<ObjectId>(payload);
    const auto size = next_field<uint64_t>(payload);
    note_allocation(heap, object, {type, size, bytes_for_tick(heap, size, bytes)});
}

// An object that was sure to tick stands for itself. Of the others, a larger one overshoots the mark by more. Its size
// has already raised its chance, so the next ticks of its heap share that.
uint64_t ProgramEvents::bytes_for_tick(uint32_t heap, uint64_t size, uint64_t bytes_since_last) {
    constexpr int64_t ticks_that_share = 16;
    std::atomic<int64_t>& unshared_bytes = unshared_bytes_[heap % unshared_bytes_.size()];
    const auto own_bytes = std::max(static_cast<int64_t>(size), bytes_between_ticks);
    const int64_t unshared = unshared_bytes += static_cast<int64_t>(bytes_since_last) - own_bytes;
    if (size >= bytes_between_ticks) return size;
    unshared_bytes -= unshared / ticks_that_share;
    return std::max<int64_t>(own_bytes + unshared / ticks_that_share, 0);
}

// Every byte has the same chance, so an object stands for its size over the chance that any of its bytes was drawn.
void ProgramEvents::on_allocation_sample(PayloadReader payload) {
    const auto heap = next_field<uint32_t>(payload);
    next_field<uint16_t>(payload);
    next_field<ClassId>(payload);
    const std::string type = payload.read_string().value_or("");
    const auto object = next_field<ObjectId>(payload);
    const auto size = next_field<uint64_t>(payload);
    const double chance = -std::expm1(-static_cast<double>(size) / mean_bytes_between_samples);
    if (size != 0)
        note_allocation(heap, object, {type, size, static_cast<uint64_t>(static_cast<double>(size) / chance)});
}

// The thread is in cooperative mode, so the object cannot move.
void ProgramEvents::note_allocation(uint32_t heap, ObjectId object, SampledObject sample) {
    if (sample.bytes == 0) return;
    const ObjectHandleId handle = wants(Events::heap) && object != ObjectId{}
                                      ? runtime_.create_handle(object, HandleType::weak).value_or({})
                                      : ObjectHandleId{};
    sample.handle = static_cast<WeakHandle>(handle);
    sample.is_born_old = heap != small_object_heap;
    if (!buffer_.note_allocation(sample) && handle != ObjectHandleId{})
        static_cast<void>(runtime_.destroy_handle(handle));
}

void ProgramEvents::on_suspending(SuspendReason reason) {
    buffer_.note_suspension(true);
    const std::lock_guard lock(collector_mutex_);
    paused_at_ns_ = monotonic_ns();
    paused_for_.reset();
    is_preparing_ = reason == SuspendReason::for_gc_prep;
    if (is_preparing_ && background_.at_ns != 0) paused_for_ = background_.collection;
}

void ProgramEvents::on_resuming() {
    buffer_.note_suspension(false);
    const std::lock_guard lock(collector_mutex_);
    note_open_collection_as_background();
    const uint64_t from_ns = std::exchange(paused_at_ns_, 0);
    if (from_ns != 0 && paused_for_) buffer_.note_pause(*paused_for_, from_ns, monotonic_ns());
    if (from_ns != 0 && !paused_for_ && is_preparing_) unclaimed_pause_ns_ = {from_ns, monotonic_ns()};
}

void ProgramEvents::on_collection_start(PayloadReader payload) {
    Collection collection{next_field<uint32_t>(payload)};
    collection.generation = static_cast<uint8_t>(next_field<uint32_t>(payload));
    collection.reason = static_cast<uint8_t>(next_field<uint32_t>(payload));
    collection.is_background = next_field<uint32_t>(payload) == background_collection;
    collection.is_full = collection.generation >= oldest_generation;

    const std::lock_guard lock(collector_mutex_);
    begin_collection(collection);
}

void ProgramEvents::on_collection_started(std::span<const Bool> is_collected, GcReason reason) {
    uint8_t generation = 0;
    while (generation < oldest_generation && generation + 1U < is_collected.size() &&
           is_true(is_collected[generation + 1]))
        ++generation;
    const std::lock_guard lock(collector_mutex_);
    note_open_collection_as_background();
    begin_collection({++collections_, generation, reason == GcReason::induced ? induced_reason : any_other_reason});
}

void ProgramEvents::on_collection_finished() {
    const std::lock_guard lock(collector_mutex_);
    if (blocking_.at_ns == 0 && background_.at_ns == 0) note_last_oldest_as_background();
    if (blocking_.at_ns != 0 && blocking_.collection.generation == oldest_generation)
        last_oldest_ = blocking_.collection;
    (blocking_.at_ns != 0 ? blocking_ : background_).at_ns = 0;
}

// One that starts with a young collection shares its callback, so the young one's end is taken for its own.
void ProgramEvents::note_last_oldest_as_background() {
    auto collection = std::exchange(last_oldest_, std::nullopt);
    const auto [from_ns, until_ns] = std::exchange(unclaimed_pause_ns_, {});
    if (!collection || from_ns == 0) return;
    collection->is_background = true;
    buffer_.note_pause(*collection, from_ns, until_ns);
}

// Without a session, one shows only by outlasting its pause or by starting another.
void ProgramEvents::note_open_collection_as_background() {
    if (needs_session() || blocking_.at_ns == 0) return;
    background_ = std::exchange(blocking_, {});
    background_.collection.is_background = true;
    paused_for_ = background_.collection;
}

void ProgramEvents::begin_collection(const Collection& collection) {
    const uint64_t now_ns = monotonic_ns();
    (collection.is_background ? background_ : blocking_) = {collection, now_ns};
    // A background collection starts with one of the young generations, in the same pause.
    if (paused_at_ns_ != 0 && paused_for_)
        buffer_.note_pause(*paused_for_, std::exchange(paused_at_ns_, now_ns), now_ns);
    paused_for_ = collection;
}

void ProgramEvents::on_collection_end(PayloadReader payload) {
    const auto number = next_field<uint32_t>(payload);
    const std::lock_guard lock(collector_mutex_);
    BegunCollection& begun =
        background_.at_ns != 0 && number == background_.collection.number ? background_ : blocking_;
    if (begun.at_ns != 0) buffer_.note_collection_end(begun.collection, std::exchange(begun.at_ns, 0));
}

}  // namespace clrscope::agent
