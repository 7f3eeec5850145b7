// Reads the text of a thread's files in /proc.
#include "agent/waiting/linux/task_files.h"

#include <charconv>

namespace clrscope::agent {
namespace {

std::optional<uint64_t> leading_number(std::string_view text, int base = 10) {
    uint64_t number = 0;
    const bool is_number = std::from_chars(text.data(), text.data() + text.size(), number, base).ec == std::errc{};
    return is_number ? std::optional(number) : std::nullopt;
}

std::string_view text_after(std::string_view text, size_t found, std::string_view key) {
    return found == std::string_view::npos ? std::string_view() : text.substr(found + key.size());
}

std::string_view after_first(std::string_view text, std::string_view key) {
    return text_after(text, text.find(key), key);
}
std::string_view after_last(std::string_view text, std::string_view key) {
    return text_after(text, text.rfind(key), key);
}

// The kernel escapes a line break and a backslash.
ThreadName task_name_in(std::string_view status) {
    std::string_view text = after_first(status, "Name:\t");
    text = text.substr(0, text.find('\n'));
    ThreadName name{};
    for (size_t from = 0, to = 0; from < text.size() && to + 1 < name.size(); ++from, ++to) {
        const bool is_escape = text[from] == '\\' && from + 1 < text.size();
        if (is_escape) ++from;
        name.at(to) = is_escape && text[from] == 'n' ? '\n' : text[from];
    }
    return name;
}

Activity activity_of_state(char state) {
    if (state == 'R') return Activity::running;
    return state == 'Z' || state == 'X' ? Activity::ended : Activity::blocked;
}

}  // namespace

std::optional<ThreadFacts> parse_task_facts(std::string_view status, std::string_view schedstat) {
    const std::string_view state = after_first(status, "\nState:\t");
    if (state.empty()) return std::nullopt;
    ThreadFacts facts{.activity = activity_of_state(state.front()), .name = task_name_in(status)};

    const auto cpu_ns = leading_number(schedstat);
    const auto queued_ns = leading_number(after_first(schedstat, " "));
    const auto waits = leading_number(after_last(status, "\nvoluntary_ctxt_switches:\t"));
    const auto preemptions = leading_number(after_last(status, "\nnonvoluntary_ctxt_switches:\t"));
    if (cpu_ns && *cpu_ns != 0 && queued_ns && waits && preemptions)
        facts.counts = {*cpu_ns, *queued_ns, *waits, *preemptions};
    return facts;
}

// The call's number and arguments, or -1 in a page fault, and then the two addresses.
std::optional<BlockedAt> parse_task_syscall(std::string_view text) {
    constexpr std::string_view before_address = " 0x";
    const auto instruction = leading_number(after_last(text, before_address), 16);
    const auto stack_pointer =
        leading_number(after_last(text.substr(0, text.rfind(before_address)), before_address), 16);
    if (!instruction || !stack_pointer || *stack_pointer == 0) return std::nullopt;
    return BlockedAt{*stack_pointer, *instruction};
}

}  // namespace clrscope::agent
