// Turns a call that a probe has kept into a record that needs nothing of this process.
#include "agent/values/call_record.h"

#include "clrscope/text.h"

namespace clrscope::agent {
namespace {

using channel::ValueNode;

uint64_t widened(uint64_t bits, const ValueType& type) {
    if (type.form != ValueForm::signed_integer || type.size >= 8) return bits;
    const uint64_t sign = uint64_t{1} << (type.size * 8 - 1);
    return (bits ^ sign) - sign;
}

std::string enumeration_text(const ValueType& type, uint64_t bits) {
    if (auto name = type.members.name_of(bits)) return *name;
    return type.element->form == ValueForm::signed_integer
               ? std::to_string(static_cast<int64_t>(widened(bits, *type.element)))
               : std::to_string(bits);
}

const char* task_status(uint64_t state) {
    if ((state & task_state::ran_to_completion) != 0) return "RanToCompletion";
    if ((state & task_state::faulted) != 0) return "Faulted";
    return (state & task_state::canceled) != 0 ? "Canceled" : "Pending";
}

class NodeReader {
public:
    NodeReader(std::span<const CapturedNode>& rest, std::vector<ValueNode>& nodes) : rest_(rest), nodes_(nodes) {}

    void read(const std::string& name) {
        const CapturedNode& captured = rest_.front();
        rest_ = rest_.subspan(1);
        ValueNode node{.name = name, .type = captured.type ? captured.type->name : ""};
        if (captured.state == CapturedNode::State::null) node.form = ValueForm::null;
        if (captured.state != CapturedNode::State::read) return nodes_.push_back(std::move(node));

        const ValueType& type = *captured.type;
        node.length = captured.length;
        if (captured.is_text) return read_text(captured, std::move(node));
        if (type.shape == ValueType::Shape::scalar || type.shape == ValueType::Shape::offset_date) {
            node.form = type.shape == ValueType::Shape::scalar ? type.form : ValueForm::date_time_offset;
            node.bits = widened(captured.bits[0], type);
            node.more_bits = captured.bits[1];
            if (node.form == ValueForm::enumeration) node.text = enumeration_text(type, node.bits);
            return nodes_.push_back(std::move(node));
        }
        read_children(captured, std::move(node));
    }

private:
    void read_text(const CapturedNode& captured, ValueNode node) {
        std::u16string_view text(reinterpret_cast<const char16_t*>(rest_.data()), captured.children);
        rest_ = rest_.subspan(captured.nodes_of_text());
        const bool ends_in_half_a_pair = !text.empty() && text.size() < node.length && (text.back() & 0xfc00) == 0xd800;
        if (ends_in_half_a_pair) text.remove_suffix(1);
        node.form = ValueForm::text;
        node.bits = text.size();
        node.text = to_utf8(text);
        nodes_.push_back(std::move(node));
    }

    void read_children(const CapturedNode& captured, ValueNode node) {
        const ValueType& type = *captured.type;
        const bool is_task = type.shape == ValueType::Shape::task || type.shape == ValueType::Shape::value_task;
        const bool has_fields = is_task || type.shape == ValueType::Shape::record;
        node.form = has_fields ? ValueForm::fields : ValueForm::items;
        node.children = captured.children + (is_task ? 1 : 0);
        node.length += is_task ? 1 : 0;
        nodes_.push_back(std::move(node));
        if (is_task)
            nodes_.push_back({.name = "Status", .form = ValueForm::enumeration, .text = task_status(captured.bits[0])});
        for (size_t each = 0; each < captured.children; ++each) {
            read(is_task ? "Result" : has_fields ? type.fields[each].name : "");
        }
    }

    std::span<const CapturedNode>& rest_;
    std::vector<ValueNode>& nodes_;
};

}  // namespace

channel::CallRecord record_of(const OpenCall& call) {
    channel::CallRecord record{.method = call.method->record.id, .os_thread = call.os_thread, .ending = call.ending};
    for (std::span<const CapturedNode> rest = call.values(); !rest.empty();) {
        const Slot& slot = call.method->slots[rest.front().length];
        rest = rest.subspan(1);
        NodeReader(rest, record.variables.emplace_back(slot.role, slot.number).nodes).read(slot.name);
    }
    return record;
}

}  // namespace clrscope::agent
