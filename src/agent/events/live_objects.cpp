// Follows sampled objects through collections, and writes those that outlive one.
#include "agent/events/live_objects.h"

#include <algorithm>
#include <utility>

namespace clrscope::agent {

using recording::Time;
using recording::ValueKind;

LiveObjects::~LiveObjects() {
    for (const auto* objects : {&untested_, &survivors_}) {
        for (const FollowedObject& object : *objects) handles_.release(object.handle);
    }
}

void LiveObjects::add(const FollowedObject& object, Time now) {
    if (untested_.size() + survivors_.size() >= most_) look(now);
    if (untested_.size() + survivors_.size() >= most_)
        halve(untested_.size() > survivors_.size() ? untested_ : survivors_, now);
    untested_.push_back(object);
}

void LiveObjects::note_collection(const Collection& collection, uint64_t began_at_ns) {
    collected_at_ns_ = std::max(collected_at_ns_, began_at_ns);
    if (collection.is_full) fully_collected_at_ns_ = began_at_ns;
    has_collected_ = true;
}

void LiveObjects::look(Time now) {
    if (!std::exchange(has_collected_, false)) return;
    look_at_survivors(now);
    look_at_untested();
}

void LiveObjects::look_at_untested() {
    if (by_stack_.size() > most_) by_stack_.clear();
    if (by_type_.size() > most_) by_type_.clear();
    std::erase_if(untested_, [this](FollowedObject& object) {
        const bool is_alive = handles_.is_alive(object.handle);
        if (is_alive && object.born_at_ns >= (object.is_born_old ? fully_collected_at_ns_ : collected_at_ns_))
            return false;
        for (Survival* survival : {&by_stack_[object.stack].like(object), &by_type_[object.type].like(object)}) {
            survival->tested_bytes += object.bytes;
            survival->surviving_bytes += is_alive ? object.bytes : 0;
        }
        if (is_alive) write(survivors_.emplace_back(object));
        if (!is_alive) handles_.release(object.handle);
        return true;
    });
}

void LiveObjects::look_at_survivors(Time now) {
    std::erase_if(survivors_, [this](const FollowedObject& object) {
        if (handles_.is_alive(object.handle)) return false;
        handles_.release(object.handle);
        freed_.objects.push_back(object.number);
        return true;
    });
    write_freed(now);
}

// Pairs are of one stack where they can be, so each stack keeps its bytes. Otherwise the lot goes by weight.
void LiveObjects::halve(std::vector<FollowedObject>& objects, Time now) {
    std::ranges::sort(objects, {}, [](const FollowedObject& each) { return std::pair(each.stack, each.born_at_ns); });
    std::vector<FollowedObject> kept;
    for (size_t at = 0; at + 1 < objects.size(); at += 2) {
        const uint64_t bytes = objects[at].bytes + objects[at + 1].bytes;
        const bool keeps_first = std::uniform_int_distribution<uint64_t>(1, bytes)(random_) <= objects[at].bytes;
        handles_.release(objects[at + (keeps_first ? 1 : 0)].handle);
        FollowedObject& winner = kept.emplace_back(objects[at + (keeps_first ? 0 : 1)]);
        winner.bytes = bytes;
        if (winner.number == 0) continue;
        freed_.objects.insert(freed_.objects.end(), {objects[at].number, objects[at + 1].number});
        // Its bytes have been counted since their own times, so this one's count starts as theirs ends.
        winner.time = now;
        write(winner);
    }
    if (objects.size() % 2 != 0) kept.push_back(objects.back());
    objects = std::move(kept);
    write_freed(now);
}

void LiveObjects::renew(Renewal& renewal) {
    Survivals by_new_stack;
    for (auto* objects : {&untested_, &survivors_}) {
        for (FollowedObject& object : *objects) {
            const auto known = by_stack_.find(object.stack);
            renewal.keep_thread(object.thread);
            renewal.keep_stack(object.stack);
            if (known != by_stack_.end()) by_new_stack[object.stack] = known->second;
            if (renewal.forgets_code()) object.type = 0;
        }
    }
    by_stack_ = std::move(by_new_stack);
    if (renewal.forgets_code()) by_type_.clear();
}

uint64_t LiveObjects::finish(Time now) {
    has_collected_ = true;
    look(now);
    uint64_t unproven_bytes = 0;
    for (FollowedObject& object : untested_) {
        Survival like = by_stack_[object.stack].like(object);
        if (like.tested_bytes == 0) like = by_type_[object.type].like(object);
        if (like.tested_bytes == 0) {
            unproven_bytes += object.bytes;
        } else {
            const double rate = static_cast<double>(like.surviving_bytes) / static_cast<double>(like.tested_bytes);
            object.bytes = static_cast<uint64_t>(static_cast<double>(object.bytes) * rate);
        }
        if (object.bytes != 0) write(object);
    }
    return unproven_bytes;
}

void LiveObjects::write(FollowedObject& object) {
    object.number = ++last_number_;
    encoder_.write(
        recording::SampleRecord{object.time,
                                object.thread,
                                object.stack,
                                {{ValueKind::live_bytes, object.bytes}, {ValueKind::live_object, object.number}}});
}

void LiveObjects::write_freed(Time now) {
    if (freed_.objects.empty()) return;
    freed_.time_us = static_cast<uint64_t>(now);
    encoder_.write(freed_);
    freed_.objects.clear();
}

}  // namespace clrscope::agent
