// A watched call as one line of JSON. docs/watch.md describes the keys.
#include "cli/call_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/json.h"
#include "cli/scalar_text.h"

namespace clrscope::cli {
namespace {

Json real_json(const std::string& text) {
    const double number = std::strtod(text.c_str(), nullptr);
    return std::isfinite(number) ? Json(number) : Json(text);
}

Json value_json(const target::WatchedValue& value) {
    using enum channel::ValueForm;
    switch (value.form) {
        case null: return nullptr;
        case boolean: return value.bits != 0;
        case signed_integer: return static_cast<int64_t>(value.bits);
        case unsigned_integer: return value.bits;
        // Through its text, so that 0.1f stays 0.1.
        case single:
        case real: return real_json(scalar_text(value));
        case text:
            return value.is_cut() ? Json{{"$type", value.type}, {"$length", value.length}, {"$start", value.text}}
                                  : Json(value.text);
        case unread: return {{"$type", value.type.empty() ? Json() : Json(value.type)}, {"$unread", true}};
        case items:
        case fields: break;
        default: return scalar_text(value);
    }
    Json json{{"$type", value.type}};
    if (value.form == items) {
        json["$length"] = value.length;
        Json& shown = json["$items"] = Json::array();
        for (const target::WatchedValue& part : value.parts) shown.push_back(value_json(part));
        return json;
    }
    for (const target::WatchedValue& part : value.parts) json[part.name] = value_json(part);
    if (value.is_cut()) json["$more"] = true;
    return json;
}

const char* covered_by_duration(channel::MethodKind kind) {
    if (kind == channel::MethodKind::async) return "until_first_wait";
    return kind == channel::MethodKind::iterator ? "making_the_iterator" : "call";
}

const char* ending_name(channel::Ending ending) {
    if (ending == channel::Ending::threw) return "threw";
    return ending == channel::Ending::tail_call ? "tail_call" : "returned";
}

}  // namespace

std::string call_json(const target::WatchedCall& call) {
    const channel::CallRecord& record = call.record;
    Json json{{"method", call.method.name},
              {"start", unix_time_text(record.start_unix_ns)},
              {"duration_ns", record.duration_ns},
              {"duration_covers", covered_by_duration(call.method.what)},
              {"pid", call.pid},
              {"thread", record.os_thread},
              {"thread_name", record.thread_name},
              {"ending", ending_name(record.ending)},
              {"arguments", Json::object()}};
    for (const auto& [role, value] : call.variables) {
        switch (role) {
            case channel::Role::self: json["this"] = value_json(value); break;
            case channel::Role::argument: json["arguments"][value.name] = value_json(value); break;
            case channel::Role::written_back: json["out"][value.name] = value_json(value); break;
            case channel::Role::result: json["result"] = value_json(value); break;
            case channel::Role::exception: json["exception"] = value_json(value); break;
            case channel::Role::local: json["locals"][value.name] = value_json(value); break;
        }
    }
    return json_line(json);
}

}  // namespace clrscope::cli
