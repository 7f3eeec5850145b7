// What an agent sends during a watch. Each batch of these records has its own strings, so neither end accumulates any.
//
// An agent outlives upgrades of the tool: kinds, enum values and field order stay, and new fields go at the end.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "recording/records.h"

namespace clrscope::channel {

enum class ValueForm : uint32_t {
    unread = 0,  // its type or its memory could not be read
    null = 1,
    boolean = 2,
    character = 3,
    signed_integer = 4,
    unsigned_integer = 5,
    single = 6,
    real = 7,
    pointer = 8,
    enumeration = 9,  // `text` has its name
    decimal = 10,
    date_time = 11,
    date_time_offset = 12,  // `more_bits` has the minutes
    time_span = 13,
    date = 14,
    time_of_day = 15,
    guid = 16,
    text = 17,    // `length` counts all of its UTF-16 units
    items = 18,   // `length` counts all of its items
    fields = 19,  // `length` counts all of its fields
};

// A value's children follow it, each with its own.
struct ValueNode {
    std::string name;  // of a field or an argument
    ValueForm form = ValueForm::unread;
    std::string type;
    uint64_t bits = 0;  // as in the program's memory; of text, how many units are shown
    uint64_t more_bits = 0;
    std::string text;
    uint64_t length = 0;
    uint32_t children = 0;

    auto fields() { return std::tie(name, form, type, bits, more_bits, text, length, children); }
};

enum class Role : uint32_t { self = 0, argument = 1, written_back = 2, result = 3, exception = 4, local = 5 };

struct Variable {
    Role role = Role::self;
    uint32_t number = 0;  // of an argument or a local, in the IL
    std::vector<ValueNode> nodes;

    auto fields() { return std::tie(role, number, nodes); }
};

enum class MethodKind : uint32_t { plain = 0, async = 1, iterator = 2 };

// Comes before the method's first call.
struct WatchedMethodRecord {
    static constexpr uint32_t kind = 64;
    uint32_t id = 0;
    std::string name;
    MethodKind what = MethodKind::plain;
    recording::ModuleRecord module;
    uint32_t token = 0;

    auto fields() { return std::tie(id, name, what, module, token); }
};

enum class Ending : uint32_t { returned = 0, threw = 1, tail_call = 2 };

struct CallRecord {
    static constexpr uint32_t kind = 65;
    uint32_t method = 0;
    uint64_t start_unix_ns = 0;
    uint64_t duration_ns = 0;
    uint32_t os_thread = 0;
    std::string thread_name;
    Ending ending = Ending::returned;
    std::vector<Variable> variables;

    auto fields() { return std::tie(method, start_unix_ns, duration_ns, os_thread, thread_name, ending, variables); }
};

// The first comes when the probes are in place. A later one replaces it.
struct WatchStatusRecord {
    static constexpr uint32_t kind = 66;
    uint64_t watched_methods = 0;
    std::vector<recording::SkippedMethods> skipped;
    std::vector<std::string> near_names;  // if nothing matched
    uint64_t over_the_rate = 0;           // calls that were wanted, and dropped
    uint64_t without_room = 0;
    uint64_t async_methods = 0;  // among the watched

    auto fields() { return std::tie(watched_methods, skipped, near_names, over_the_rate, without_room, async_methods); }
};

}  // namespace clrscope::channel
