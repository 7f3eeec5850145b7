// Edits a body, keeping each label with the line that it should mark.
#include "clrscope/il/body.h"

#include <map>
#include <utility>

namespace clrscope::il {
namespace {

void rename_targets(Instruction& instruction, const std::map<Label, Label>& names) {
    const auto rename = [&](Label& label) {
        if (const auto found = names.find(label); found != names.end()) label = found->second;
    };
    if (auto* const one = std::get_if<Label>(&instruction.operand)) rename(*one);
    if (auto* const many = std::get_if<std::vector<Label>>(&instruction.operand)) {
        for (Label& label : *many) rename(label);
    }
}

void add_labels(Line& line, const std::vector<Label>& labels) {
    line.labels.insert(line.labels.end(), labels.begin(), labels.end());
}

}  // namespace

std::vector<Body::Position> Body::positions() const {
    std::vector<Position> all;
    all.reserve(size());
    for (auto at = begin(); at != end(); ++at) all.push_back(at);
    return all;
}

std::vector<Body::Position> Body::positions_of(Op op) const {
    std::vector<Position> found = positions();
    std::erase_if(found, [&](Position at) { return at->op != op; });
    return found;
}

Label Body::new_label() {
    is_marked_.push_back(false);
    return Label{static_cast<uint32_t>(is_marked_.size())};
}

Label Body::label_at(Position at) {
    if (at->labels.empty()) editable(at)->labels.push_back(claim(new_label()));
    return at->labels.front();
}

// Gives the label to mark a place with: this one, unless it marks another. encode() refuses one of another body.
Label Body::claim(Label label) {
    const size_t index = static_cast<size_t>(label) - 1;
    if (index >= is_marked_.size()) return label;
    if (is_marked_[index]) return claim(new_label());
    is_marked_[index] = true;
    return label;
}

void Body::insert_before(Position at, const Code& code, Branches branches) {
    std::map<Label, Label> names;
    for (const auto& step : code) {
        if (const Label* const label = std::get_if<Label>(&step)) names[*label] = claim(*label);
    }

    std::optional<uint32_t> offset;
    std::vector<Label> waiting;
    if (branches == Branches::run_it) {
        offset = at->offset;
        waiting = std::exchange(editable(at)->labels, {});
    } else if (at != begin()) {
        offset = std::prev(at)->offset;
    }
    for (const auto& step : code) {
        if (const Label* const label = std::get_if<Label>(&step)) {
            waiting.push_back(names[*label]);
        } else {
            const Line line{std::get<Instruction>(step), std::exchange(waiting, {}), offset};
            rename_targets(*lines_.insert(at, line), names);
        }
    }
    add_labels(*editable(at), waiting);
}

void Body::insert_after(Position at, const Code& code) {
    if (at == end()) return append(code);
    insert_before(std::next(at), code, Branches::skip_it);
}

void Body::replace(Position at, const Code& code) {
    insert_before(at, code);
    remove(at);
}

void Body::remove(Position at) {
    if (at == end()) return;
    add_labels(*editable(std::next(at)), at->labels);
    lines_.erase(at);
}

}  // namespace clrscope::il
