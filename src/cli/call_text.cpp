// A watched call as text for people. Values look as they would in C#.
#include "cli/call_text.h"

#include <fmt/chrono.h>

#include "cli/quantities.h"
#include "cli/scalar_text.h"

namespace clrscope::cli {
namespace {

using channel::Role;
using channel::ValueForm;
using target::WatchedValue;

constexpr size_t width_without_terminal = 120;

std::string in_quotes(std::string_view text, char quote) {
    std::string escaped(1, quote);
    for (const char each : text) {
        const size_t special = std::string_view("\n\r\t").find(each);
        if (special != std::string_view::npos || each == quote || each == '\\') escaped += '\\';
        escaped += special == std::string_view::npos ? each : "nrt"[special];
    }
    return harmless(escaped + quote);
}

bool has_parts(const WatchedValue& value) { return value.form == ValueForm::items || value.form == ValueForm::fields; }

// All but its parts.
std::string head_of(const WatchedValue& value) {
    switch (value.form) {
        case ValueForm::null: return "null";
        case ValueForm::unread: return value.type.empty() ? "(unread)" : harmless(value.type) + " (unread)";
        case ValueForm::character: return in_quotes(scalar_text(value), '\'');
        case ValueForm::text:
            return in_quotes(value.text, '"') +
                   (value.is_cut() ? "... (" + count_text(value.length, "character") + ")" : "");
        case ValueForm::items: return harmless(value.type) + " (" + count_text(value.length) + ")";
        case ValueForm::fields: return harmless(value.type);
        default: return harmless(scalar_text(value));
    }
}

std::string label_of_part(const WatchedValue& part) { return part.name.empty() ? "" : harmless(part.name) + " = "; }
std::string_view brackets_of(const WatchedValue& value) { return value.form == ValueForm::items ? "[]" : "{}"; }

std::string on_one_line(const WatchedValue& value) {
    std::string text = head_of(value);
    if (!has_parts(value)) return text;
    text += {' ', brackets_of(value)[0]};
    for (const WatchedValue& part : value.parts) {
        text += (&part == value.parts.data() ? "" : ", ") + label_of_part(part) + on_one_line(part);
    }
    if (value.is_cut()) text += value.parts.empty() ? "..." : ", ...";
    return text + brackets_of(value)[1];
}

// A value that is too long for its line has one for each part.
void add_lines(std::string& text, const std::string& indent, const std::string& label, size_t label_columns,
               const WatchedValue& value, size_t width) {
    const std::string whole = on_one_line(value);
    text += indent + label;
    if (value.parts.empty() || indent.size() + label_columns + columns_of(whole) <= width) {
        text += whole + "\n";
        return;
    }
    text += head_of(value) + ' ' + brackets_of(value)[0] + "\n";
    for (const WatchedValue& part : value.parts) {
        add_lines(text, indent + "  ", label_of_part(part), columns_of(label_of_part(part)), part, width);
    }
    if (value.is_cut()) text += indent + "  ...\n";
    text += indent + brackets_of(value)[1] + "\n";
}

std::string label_of(Role role, const std::string& name) {
    switch (role) {
        case Role::self: return "this = ";
        case Role::written_back: return "out " + harmless(name) + " = ";
        case Role::result: return "returned ";
        case Role::exception: return "threw ";
        case Role::local: return "local " + harmless(name) + " = ";
        default: return harmless(name) + " = ";
    }
}

std::string heading_of(const target::WatchedCall& call, const Terminal& terminal) {
    const channel::CallRecord& record = call.record;
    const char* const covers = call.method.what == channel::MethodKind::async      ? " until it first waited"
                               : call.method.what == channel::MethodKind::iterator ? " to make the iterator"
                                                                                   : "";
    const std::tm start = fmt::localtime(static_cast<std::time_t>(record.start_unix_ns / 1'000'000'000));
    return terminal.paint(Style::dim, fmt::format("{:%T}.{:03}", start, record.start_unix_ns / 1'000'000 % 1000)) +
           " " + terminal.paint(Style::bold, harmless(call.method.name)) + " " + time_text(record.duration_ns) +
           covers +
           terminal.paint(Style::dim, fmt::format(", thread {} ({})", record.os_thread, harmless(record.thread_name))) +
           "\n";
}

}  // namespace

std::string call_text(const target::WatchedCall& call, const Terminal& terminal) {
    std::string text = heading_of(call, terminal);
    for (const auto& [role, value] : call.variables) {
        const std::string label = label_of(role, value.name);
        add_lines(text, "  ", terminal.paint(role == Role::exception ? Style::red : Style::cyan, label),
                  columns_of(label), value, terminal.is_interactive() ? terminal.width : width_without_terminal);
    }
    if (call.record.ending == channel::Ending::tail_call) text += "  left by a tail call\n";
    return text;
}

}  // namespace clrscope::cli
