// Follows a task's continuations to the async methods that await it. A probe runs this: no locks, no allocation.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "agent/unwind/snapshot.h"

namespace clrscope::agent {

// A class of the core library, and the offset of the field that leads from its objects towards an awaiter.
struct AwaitLink {
    Address type = 0;
    uint32_t field = 0;
};

struct AwaitLayout {
    // In a MethodTable, which is private.
    static constexpr uint32_t base_class = 16;
    static constexpr uint32_t array_length = 8;
    static constexpr uint32_t array_items = 16;

    AwaitLink task;
    AwaitLink list;
    std::array<AwaitLink, 4> wrappers;          // delegates, and the objects that a task puts around a continuation
    static constexpr size_t continue_with = 2;  // which of those it is
};

// Where the objects of a class keep their awaiter, if they complete a ValueTask. These differ with the type arguments.
struct SourcePath {
    uint32_t holder = 0;  // the field with the object that has `awaiter`; 0 if that is the object itself
    uint32_t awaiter = 0;

    explicit operator bool() const { return awaiter != 0; }
};

// One thread adds, and any may read. An entry is one word, so that a reader never pairs a class with another's path.
class SourcePaths {
public:
    SourcePath find(Address type) const {
        for (size_t step = 0; step < most_steps; ++step) {
            const uint64_t entry = entries_[index_of(type, step)].load(std::memory_order_relaxed);
            if (entry == 0) break;
            if (entry >> path_bits == type / word)
                return {static_cast<uint32_t>(entry >> awaiter_bits & holder_mask) * word,
                        static_cast<uint32_t>(entry & awaiter_mask) * word};
        }
        return {};
    }

    // False if there is no room for it.
    bool add(Address type, SourcePath path) {
        const uint64_t key = type / word, holder = path.holder / word, awaiter = path.awaiter / word;
        if (key >> (64 - path_bits) != 0 || holder > holder_mask || awaiter > awaiter_mask) return false;
        for (size_t step = 0; step < most_steps; ++step) {
            std::atomic<uint64_t>& entry = entries_[index_of(type, step)];
            if (entry != 0 && entry >> path_bits != key) continue;
            entry = key << path_bits | holder << awaiter_bits | awaiter;
            return true;
        }
        return false;
    }

    void clear() { std::ranges::fill(entries_, 0); }

private:
    static constexpr uint32_t word = sizeof(Address);
    static constexpr int path_bits = 19, awaiter_bits = 12, index_bits = 12;
    static constexpr uint64_t awaiter_mask = (1 << awaiter_bits) - 1,
                              holder_mask = (1 << (path_bits - awaiter_bits)) - 1;
    static constexpr size_t most_steps = 8;

    static size_t index_of(Address type, size_t step) {
        return ((type * 0x9e3779b97f4a7c15 >> (64 - index_bits)) + step) % (size_t{1} << index_bits);
    }

    std::array<std::atomic<uint64_t>, size_t{1} << index_bits> entries_{};
};

// The classes of a task and of what awaits it, innermost first. It has no initialisers, as it lives in a probe's frame.
struct AwaitChain {
    enum class End : uint32_t {
        open,    // nothing awaits the last one, yet
        closed,  // its continuation is no awaiter, or the last class is one whose SourcePath is not known
        too_long,
    };

    uint32_t length;
    End end;
    std::array<Address, 56> classes;
};

// `Read` gives the word at an address. One that can fail gives 0 then.
template <class Read>
class AwaitWalk {
public:
    AwaitWalk(const AwaitLayout& layout, const SourcePaths& sources, Read read)
        : layout_(layout), sources_(sources), read_(read) {}

    void follow(Address object, AwaitChain& chain) const {
        const AwaitLink task = layout_.task;
        uint32_t length = 0;
        // Tasks can await each other in a ring.
        for (size_t hops = 0; hops < 4 * chain.classes.size() && length < chain.classes.size(); ++hops) {
            const Address type = read_(object);
            const bool is_task = is_box(type, task.type) || derives_from(type, task.type);
            Address next = is_task ? read_(object + task.field) : 0;
            // What is first is being run. A delegate that is run does not await its own target.
            if (!is_task && length != 0 && unwrap(object, type, next)) {
                if (next == 0 || next == object) return end(chain, length, AwaitChain::End::closed);
            } else {
                chain.classes[length++] = type;
                if (next == 0 && !find_awaiter_of_source(object, type, next) && !is_task)
                    return end(chain, length, AwaitChain::End::closed);
                if (next == 0) return end(chain, length, AwaitChain::End::open);
            }
            object = next;
        }
        end(chain, length, AwaitChain::End::too_long);
    }

private:
    static void end(AwaitChain& chain, uint32_t length, AwaitChain::End how) {
        chain.length = length;
        chain.end = how;
    }

    // Nearly every link is the box of an async method, which derives from Task<T>.
    bool is_box(Address type, Address task) const {
        const Address base = read_(type + AwaitLayout::base_class);
        return base != 0 && read_(base + AwaitLayout::base_class) == task;
    }

    bool derives_from(Address type, Address base) const {
        constexpr int deepest_subclass = 6;
        for (int level = 0; type != 0 && level < deepest_subclass; ++level) {
            if (type == base) return true;
            type = read_(type + AwaitLayout::base_class);
        }
        return false;
    }

    const AwaitLink* wrapper_of(Address type) const {
        const auto found = std::ranges::find_if(layout_.wrappers,
                                                [&](const AwaitLink& link) { return derives_from(type, link.type); });
        return found == layout_.wrappers.end() ? nullptr : &*found;
    }

    bool unwrap(Address object, Address type, Address& inside) const {
        if (type == layout_.list.type) {
            inside = first_awaiter_in(read_(object + layout_.list.field));
            return true;
        }
        const AwaitLink* const wrapper = wrapper_of(type);
        if (wrapper) inside = read_(object + wrapper->field);
        return wrapper != nullptr;
    }

    // A thread that blocks on the task goes to the front of the list, and one that gives up leaves a hole.
    Address first_awaiter_in(Address array) const {
        constexpr uint32_t most_items = 8;
        const auto length = array == 0 ? 0 : static_cast<uint32_t>(read_(array + AwaitLayout::array_length));
        Address side_branch = 0;
        for (uint32_t index = 0; index < std::min(length, most_items); ++index) {
            const Address item = read_(array + AwaitLayout::array_items + index * sizeof(Address));
            const Address type = item == 0 ? 0 : read_(item);
            if (is_unawaited_continuation(item, type)) {
                side_branch = side_branch != 0 ? side_branch : item;
            } else if (derives_from(type, layout_.task.type) || wrapper_of(type) || sources_.find(type)) {
                return item;
            }
        }
        return side_branch;
    }

    // Such as a ContinueWith that logs a failure.
    bool is_unawaited_continuation(Address item, Address type) const {
        const AwaitLink link = layout_.wrappers[AwaitLayout::continue_with];
        if (type != link.type) return false;
        const Address task = read_(item + link.field);
        return task == 0 || read_(task + layout_.task.field) == 0;
    }

    bool find_awaiter_of_source(Address object, Address type, Address& awaiter) const {
        const SourcePath path = sources_.find(type);
        if (!path) return false;
        const Address holder = path.holder == 0 ? object : read_(object + path.holder);
        awaiter = holder == 0 ? 0 : read_(holder + path.awaiter);
        return true;
    }

    const AwaitLayout& layout_;
    const SourcePaths& sources_;
    Read read_;
};

}  // namespace clrscope::agent
