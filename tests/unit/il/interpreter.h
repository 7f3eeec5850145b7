// Runs the bytes of a method that keeps to a few opcodes. It shares nothing with the codec.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <vector>

namespace clrscope::il {

class Interpreter {
public:
    explicit Interpreter(const std::vector<std::uint8_t>& method) : bytes_(method) {
        if ((bytes_[0] & 3) == 3) read_fat_header();
        for (std::uint32_t at = 0; !is_over_;) at = step(at);
    }

    std::vector<std::uint32_t> events;   // the rows of the methods that it called
    std::vector<std::uint32_t> offsets;  // of the instructions that it ran
    std::optional<std::int32_t> result;  // none if it threw

private:
    struct Clause {
        std::uint32_t kind, try_offset, try_length, handler_offset;
        bool guards(std::uint32_t at) const { return at - try_offset < try_length; }
    };
    static constexpr std::uint32_t catch_kind = 0, finally_kind = 2, end_of_handler = UINT32_MAX;

    std::uint32_t number(std::size_t at, std::size_t size) const {
        std::uint32_t value = 0;
        while (size > 0) value = value << 8 | bytes_.at(at + --size);
        return value;
    }

    void read_fat_header() {
        code_ = 12;
        max_stack_ = number(2, 2);
        if ((bytes_[0] & 8) == 0) return;
        const std::size_t section = (code_ + number(4, 4) + 3) / 4 * 4;
        const bool is_fat = (bytes_.at(section) & 0x40) != 0;
        for (std::size_t at = section + 4; at < section + number(section + 1, 3); at += is_fat ? 24 : 12) {
            clauses_.push_back(is_fat ? Clause{number(at, 4), number(at + 4, 4), number(at + 8, 4), number(at + 12, 4)}
                                      : Clause{number(at, 2), number(at + 2, 2), number(at + 4, 1), number(at + 5, 2)});
        }
    }

    std::int32_t pop() {
        const std::int32_t value = stack_.at(stack_.size() - 1);
        stack_.pop_back();
        return value;
    }

    void push(std::int32_t value) {
        stack_.push_back(value);
        if (stack_.size() > max_stack_) throw std::logic_error("the stack is past the header's maximum");
    }

    void run_handler(const Clause& clause) {
        for (std::uint32_t at = clause.handler_offset; at != end_of_handler;) at = step(at);
    }

    std::uint32_t leave(std::uint32_t from, std::uint32_t to) {
        stack_.clear();
        for (const Clause& clause : clauses_) {
            if (clause.kind == finally_kind && clause.guards(from) && !clause.guards(to)) run_handler(clause);
        }
        return to;
    }

    std::uint32_t raise(std::uint32_t from) {
        stack_.clear();
        for (const Clause& clause : clauses_) {
            if (!clause.guards(from)) continue;
            if (clause.kind == catch_kind) return push(0), clause.handler_offset;
            run_handler(clause);
        }
        is_over_ = true;
        return 0;
    }

    // Gives the offset to go on from.
    std::uint32_t step(std::uint32_t at) {
        if (offsets.size() > 1'000'000) throw std::logic_error("it does not end");
        offsets.push_back(at);
        const auto byte = [&] { return number(code_ + at + 1, 1); };
        const auto word = [&](std::uint32_t index = 0) { return number(code_ + at + 1 + index * std::size_t{4}, 4); };
        const auto short_target = [&] { return at + 2 + static_cast<std::int8_t>(byte()); };
        switch (bytes_.at(code_ + at)) {
            case 0x00: return at + 1;
            case 0x11: return push(locals_.at(byte())), at + 2;
            case 0x13: return locals_.at(byte()) = pop(), at + 2;
            case 0x20: return push(static_cast<std::int32_t>(word())), at + 5;
            case 0x26: return pop(), at + 1;
            case 0x28: return events.push_back(word() & 0xffffff), at + 5;
            case 0x2a: return result = pop(), is_over_ = true, 0;
            case 0x2b: return short_target();
            case 0x2c: return pop() == 0 ? short_target() : at + 2;
            case 0x2d: return pop() != 0 ? short_target() : at + 2;
            case 0x38: return at + 5 + word();
            case 0x39: return at + 5 + (pop() == 0 ? word() : 0);
            case 0x3a: return at + 5 + (pop() != 0 ? word() : 0);
            case 0x45: {
                const auto index = static_cast<std::uint32_t>(pop());
                return at + 5 + 4 * word() + (index < word() ? word(1 + index) : 0);
            }
            case 0x58: return push(pop() + pop()), at + 1;
            case 0x7a: return raise(at);
            case 0xdc: return end_of_handler;
            case 0xdd: return leave(at, at + 5 + word());
            case 0xde: return leave(at, short_target());
            default: throw std::logic_error("it ran into something that is not one of its opcodes");
        }
    }

    std::vector<std::uint8_t> bytes_;
    std::size_t code_ = 1;
    std::size_t max_stack_ = 8;
    std::vector<Clause> clauses_;
    std::vector<std::int32_t> stack_;
    std::array<std::int32_t, 16> locals_{};
    bool is_over_ = false;
};

}  // namespace clrscope::il
