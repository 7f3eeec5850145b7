// One of the runtime's enumerators, as a range.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <utility>

#include "clrscope/com/enumerators.h"
#include "clrscope/com_ptr.h"

namespace clrscope {

// Walks a list that the runtime copied when it made the enumerator. Copies share one position, and a loop goes on
// from there: reset() starts again.
template <class Item>
class Enumerator {
public:
    using Interface = com::IEnumerator<Item>;

    // Advancing throws HResultError if the runtime fails.
    class Iterator {
    public:
        using value_type = Item;
        using difference_type = std::ptrdiff_t;
        using reference = const Item&;
        using pointer = const Item*;
        using iterator_category = std::input_iterator_tag;

        Iterator() = default;
        explicit Iterator(const Enumerator& source) : source_(&source) { ++*this; }

        const Item& operator*() const { return item_; }
        const Item* operator->() const { return &item_; }
        Iterator& operator++() {
            const std::optional<Item> item = source_->next().value();
            if (item) {
                item_ = *item;
            } else {
                source_ = nullptr;
            }
            return *this;
        }
        Iterator operator++(int) {
            Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator& other) const { return source_ == other.source_; }

    private:
        const Enumerator* source_ = nullptr;
        Item item_{};
    };

    explicit Enumerator(ComPtr<Interface> enumerator) : enumerator_(std::move(enumerator)) {}
    const ComPtr<Interface>& raw() const { return enumerator_; }

    Iterator begin() const { return Iterator(*this); }
    Iterator end() const { return {}; }

    // Empty after the last item.
    Result<std::optional<Item>> next() const {
        Item item{};
        return next({&item, 1}).transform([&](std::span<Item> filled) {
            return filled.empty() ? std::nullopt : std::optional(item);
        });
    }

    // Fills `items`, and returns the part that it filled.
    Result<std::span<Item>> next(std::span<Item> items) const {
        std::uint32_t fetched = 0;
        const auto capacity = static_cast<std::uint32_t>(items.size());
        return Status(enumerator_.call(&Interface::next, capacity, items.data(), &fetched)).transform([&] {
            return items.first(fetched);
        });
    }

    Status reset() const { return enumerator_.call(&Interface::reset); }
    // Skipping past the end is no failure.
    Status skip(std::uint32_t count) const { return enumerator_.call(&Interface::skip, count); }

    // The items that are left.
    Result<std::uint32_t> get_count() const {
        std::uint32_t count = 0;
        return Status(enumerator_.call(&Interface::get_count, &count)).transform([&] { return count; });
    }

    // The same list with a position of its own, which is at the start.
    Result<Enumerator> clone() const {
        com::ObjectOf<Interface>* copy = nullptr;
        return Status(enumerator_.call(&Interface::clone, &copy)).transform([&] {
            return Enumerator(ComPtr<Interface>::adopt(copy));
        });
    }

private:
    ComPtr<Interface> enumerator_;
};

}  // namespace clrscope
