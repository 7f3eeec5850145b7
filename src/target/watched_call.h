// A watched call as the tool shows it, with its values as trees.
#pragma once

#include <string>
#include <vector>

#include "base/failure.h"
#include "base/process.h"
#include "channel/watched_calls.h"

namespace clrscope::target {

struct WatchedValue : channel::ValueNode {
    std::vector<WatchedValue> parts;

    // Of items and fields: not all are in `parts`. Of text: not all is in `text`.
    bool is_cut() const { return (form == channel::ValueForm::text ? bits : parts.size()) < length; }
};

struct WatchedCall {
    struct Variable {
        channel::Role role;
        WatchedValue value;
    };

    Pid pid = 0;
    const channel::WatchedMethodRecord& method;
    const channel::CallRecord& record;
    std::vector<Variable> variables;
};

// `nodes` come from another process. Where names of one value's parts repeat, the later get "#2" and so on.
Expected<WatchedValue> value_of(const std::vector<channel::ValueNode>& nodes);

}  // namespace clrscope::target
