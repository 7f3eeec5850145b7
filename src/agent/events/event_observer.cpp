// Records what the runtime tells of: allocations, exceptions, waits for locks, collections and compilations.
#include "agent/events/event_observer.h"

#include <map>
#include <unordered_map>
#include <utility>

#include "agent/events/event_buffer.h"
#include "agent/events/live_objects.h"
#include "agent/events/return_addresses.h"
#include "agent/pauses.h"

namespace clrscope::agent {
namespace {

using recording::Events;
using recording::ValueKind;

constexpr Events events_of_the_runtime = Events::alloc | Events::heap | Events::exception | Events::lock;
// How often open waits are written, and live objects looked at.
constexpr uint64_t review_interval_ns = 200'000'000;
constexpr size_t most_remembered = 8192;
constexpr uint64_t notable_unproven_bytes = uint64_t{16} << 20;

class EventObserver final : public Observer {
public:
    explicit EventObserver(const ObserverParts& parts) : parts_(parts), buffer_(run_doorbell, parts.losses) {}

    // Handles may still be on their way when a run fails.
    ~EventObserver() override {
        if (!source_) return;
        source_->stop();
        const auto release = [this](const RawEvent& event) { release_object_of(event); };
        buffer_.for_each_taken(release);
        buffer_.take();
        buffer_.for_each_taken(release);
        for (const auto& [likeness, event] : homeless_) release(event);
    }

    Expected<> start(recording::EventsRecord& events) override {
        const Events wanted = settings().events & events_of_the_runtime;
        auto source = parts_.run.runtime.open_events(buffer_, wanted);
        if (source) {
            source_ = std::move(*source);
            for (const std::string& text : source_->notices()) notify(text);
            events.events = events.events | source_->events();
            if (has_any(source_->events(), Events::heap)) live_.emplace(*source_, parts_.encoder);
            if (has_any(events.events, settings().events)) return {};
            return fail("none of the events can be recorded", source_->notices().at(0));
        }
        if (wanted == settings().events) return fail(source.error());
        if (wanted != Events::none) notify("Only time is recorded: " + source.error().cause + ".");
        return {};
    }

    void stop() override {
        if (!source_) return;
        if (live_ && settings().ends_with_full_gc && !parts_.run.output.has_gone() && !source_->collect_everything())
            notify("The runtime did not make the full collection that --full-gc asked for.");
        source_->stop();
    }

    void take() override {
        taken_at_ns_ = monotonic_ns();
        buffer_.take();
    }

    void write() override {
        is_stalled_ = parts_.run.output.is_stalled();
        buffer_.for_each_taken([this](const RawEvent& event) { write(event); });
        write_sums();
        if (!is_stalled_ && taken_at_ns_ - reviewed_at_ns_ >= review_interval_ns) review();
    }

    void end_period() override {
        // A second review of the same events would drop a wait whose end is still on its way.
        if (reviewed_at_ns_ != taken_at_ns_) review();
        for (const auto& [likeness, event] : std::exchange(homeless_, {})) count(event, unknown_place_of(event), true);
        write_sums();
    }

    void renew(Renewal& renewal) override {
        for (auto* const places : {&places_, &by_path_}) {
            for (auto& [key, place] : *places) {
                renewal.keep_stack(place.stack);
                if (renewal.forgets_code()) place.type = 0;
            }
        }
        for (auto& [os_thread, wait] : waits_) {
            renewal.keep_thread(wait.thread);
            renewal.keep_stack(wait.stack);
        }
        if (renewal.forgets_code()) types_.clear();
        if (live_) live_->renew(renewal);
    }

    void finish() override {
        end_period();
        const uint64_t unproven_bytes = live_ ? live_->finish(now()) : 0;
        if (unproven_bytes < notable_unproven_bytes) return;
        notify("No collection has looked at " + std::to_string(unproven_bytes >> 20) +
               " MB of the heap yet, so it may be garbage. Record for longer, or add --full-gc.");
    }

private:
    struct Place {
        Id stack = 0;
        Id type = 0;
        bool shares_its_path = false;  // with another stack
    };

    struct Wait {
        Id thread = 0;
        Id stack = 0;
        uint64_t since_ns = 0;
        ReturnAddresses callers;
        bool seems_over = false;
    };

    const channel::Settings& settings() const { return parts_.run.plan.settings; }
    recording::Time now() const { return parts_.process.time_at(taken_at_ns_); }
    uint64_t microseconds_at(uint64_t time_ns) const {
        return std::max<int64_t>(static_cast<int64_t>(parts_.process.time_at(time_ns)), 0);
    }
    void notify(const std::string& text) { parts_.encoder.write(recording::NoticeRecord{text}); }

    void release_object_of(const RawEvent& event) {
        if (event.object != WeakHandle::none) source_->release(event.object);
    }

    void write(const RawEvent& event) {
        if (event.kind == EventKind::wait_ended) return end_wait(event);
        if (event.kind == EventKind::wait_began) waits_.erase(event.os_thread);  // one that was given up
        if (event.kind == EventKind::collection) {
            if (live_) live_->note_collection(event.collection, event.time_ns);
            return;
        }
        if (pauses().covers(event.time_ns)) return release_object_of(event);
        if (is_stalled_) return lose(event, Loss::output_stalled);

        const auto& [number, generation, reason, is_background, is_full] = event.collection;
        if (event.kind == EventKind::pause) {
            parts_.encoder.write(recording::CollectionRecord{microseconds_at(event.time_ns), event.amount, number,
                                                             generation, is_background,
                                                             source_->reason_for_collection(reason)});
        } else if (event.kind == EventKind::compilation) {
            parts_.encoder.write(recording::CompilationRecord{microseconds_at(event.time_ns), event.amount});
        } else if (const EventOrigin* const origin = event.origin()) {
            const auto unwind = [&] { write_with_origin(event, *origin); };
            if (!parts_.run.unload_gate.if_still_loaded(event.time_ns, unwind)) write_without_origin(event);
        } else {
            write_without_origin(event);
        }
    }

    void lose(const RawEvent& event, Loss reason) {
        parts_.losses.add(reason, 1, 0);
        release_object_of(event);
    }

    void write_with_origin(const RawEvent& event, const EventOrigin& origin) {
        const Id thread = parts_.samples.thread_called(event.os_thread, origin.thread_name.data());
        Place place{parts_.samples.stack_of(origin.snapshot(), thread, SampleWriter::Leaf::the_programs)};
        if (!origin.type().empty()) {
            place.type = frame_of_type(event.type_hash, origin.type());
            place.stack = parts_.definitions.stack_with_callee(place.stack, place.type);
        }
        if (places_.size() >= most_remembered) places_.clear();
        if (by_path_.size() >= most_remembered) by_path_.clear();
        Place& on_path = by_path_.try_emplace(event.path, place).first->second;
        place.shares_its_path = on_path.shares_its_path || on_path.stack != place.stack;
        places_[event.likeness] = on_path = place;
        count(event, place, false);
        if (event.kind == EventKind::wait_began)
            waits_[event.os_thread].callers.find_in(origin.snapshot(), parts_.samples.callers_start(),
                                                    parts_.samples.code());
        while (const auto earlier = homeless_.extract(event.likeness)) count(earlier.mapped(), place, true);
    }

    void write_without_origin(const RawEvent& event) {
        if (const auto same = by_path_.find(event.path); same != by_path_.end()) {
            if (event.kind == EventKind::exception && same->second.shares_its_path) admit_guessing();
            return count(event, same->second, true);
        }
        if (const auto like = places_.find(event.likeness); like != places_.end())
            return count(event, like->second, true);
        // A wait cannot be put off, as its end may come next.
        if (event.kind == EventKind::wait_began || homeless_.size() >= most_remembered)
            return count(event, unknown_place_of(event), true);
        homeless_.emplace(event.likeness, event);
    }

    void admit_guessing() {
        if (std::exchange(has_admitted_guessing_, true)) return;
        notify(
            "Exceptions came too fast for each to have its stack. The counts by type are exact, but their split "
            "between stacks is an estimate.");
    }

    // It has its type if another event has named that.
    Place unknown_place_of(const RawEvent& event) {
        const Id unknown = parts_.definitions.unknown_stack();
        const auto type = types_.find(event.type_hash);
        if (type == types_.end()) return {unknown};
        return {parts_.definitions.stack_with_callee(unknown, type->second), type->second};
    }

    Id frame_of_type(uint64_t hash, std::string_view name) {
        if (const auto known = types_.find(hash); known != types_.end()) return known->second;
        if (types_.size() >= most_remembered) types_.clear();
        const recording::FrameRecord frame{.what = recording::FrameKind::type, .type = std::string(name)};
        return types_[hash] = parts_.definitions.define(frame);
    }

    // A storm's events are added up, which keeps the recording small.
    void count(const RawEvent& event, Place place, bool is_of_storm) {
        const Id thread = parts_.samples.thread_called(event.os_thread, {});
        if (event.kind == EventKind::wait_began) {
            waits_[event.os_thread] = {thread, place.stack, event.time_ns};
            return;
        }
        const recording::Time time = parts_.process.time_at(event.time_ns);
        if (event.object != WeakHandle::none) {
            live_->add(
                {event.object, event.amount, event.time_ns, time, thread, place.stack, place.type, event.is_born_old},
                now());
        }
        if (event.kind == EventKind::allocation && !settings().wants(Events::alloc)) return;
        const ValueKind what = event.kind == EventKind::allocation ? ValueKind::allocated_bytes : ValueKind::exceptions;
        if (is_of_storm) sums_[{thread, place.stack, what}] += event.amount;
        if (!is_of_storm) parts_.samples.write(time, thread, place.stack, {{what, event.amount}});
    }

    void write_sums() {
        for (const auto& [key, amount] : std::exchange(sums_, {})) {
            const auto [thread, stack, what] = key;
            parts_.samples.write(now(), thread, stack, {{what, amount}});
        }
    }

    void end_wait(const RawEvent& event) {
        if (auto ended = waits_.extract(event.os_thread)) write_wait(ended.mapped(), event.time_ns);
    }

    void write_wait(Wait& wait, uint64_t until_ns) {
        if (until_ns <= wait.since_ns) return;
        const uint64_t waited_ns = until_ns - std::exchange(wait.since_ns, until_ns);
        if (pauses().covers(until_ns)) return;
        parts_.samples.write(parts_.process.time_at(until_ns), wait.thread, wait.stack,
                             {{ValueKind::lock_ns, waited_ns}});
    }

    // A wait that never ends, as in a deadlock, is the one that matters most. But no event tells of one that is given
    // up.
    void review() {
        reviewed_at_ns_ = taken_at_ns_;
        // The end of one that seems over may be on its way.
        const bool is_full = waits_.size() > most_remembered;
        std::erase_if(waits_, [&](const auto& entry) {
            return entry.second.seems_over || (is_full && !entry.second.callers.are_known());
        });
        for (auto& [os_thread, wait] : waits_) {
            // One that has borrowed its stack is written when it ends.
            if (!wait.callers.are_known()) continue;
            wait.seems_over = !wait.callers.still_stand(parts_.memory);
            if (!wait.seems_over) write_wait(wait, taken_at_ns_);
        }
        if (live_) live_->look(now());
    }

    const ObserverParts parts_;
    EventBuffer buffer_;
    std::unique_ptr<EventSource> source_;  // none if the runtime offers no events
    std::optional<LiveObjects> live_;
    std::unordered_map<uint64_t, Id> types_;      // by the hash of the name
    std::unordered_map<uint64_t, Place> places_;  // the latest of each likeness
    std::unordered_map<uint64_t, Place> by_path_;
    std::unordered_multimap<uint64_t, RawEvent> homeless_;  // events whose likeness has had no stack yet
    std::map<std::tuple<Id, Id, ValueKind>, uint64_t> sums_;
    std::unordered_map<Pid, Wait> waits_;
    uint64_t taken_at_ns_ = 0;
    uint64_t reviewed_at_ns_ = 0;
    bool is_stalled_ = false;
    bool has_admitted_guessing_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_event_observer(const ObserverParts& parts) {
    return std::make_unique<EventObserver>(parts);
}

}  // namespace clrscope::agent
