// A method's body as instructions, labels and exception regions, and the edits to it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <optional>
#include <vector>

#include "clrscope/il/instruction.h"

namespace clrscope::il {

// The values are those of COR_ILEXCEPTION_CLAUSE_*.
enum class RegionKind : std::uint8_t { typed_catch = 0, filter = 1, finally = 2, fault = 4 };

// A try block and one handler. Each block ends before the instruction that its end label marks.
struct Region {
    RegionKind kind = RegionKind::finally;
    Label try_begin{};
    Label try_end{};
    Label handler_begin{};
    Label handler_end{};
    Label filter_begin{};  // of a filter, which ends where the handler begins
    Token caught_type{};   // of a typed catch

    bool operator==(const Region&) const = default;
};

// An instruction in a body.
struct Line : Instruction {
    std::vector<Label> labels{};
    // In the body that was decoded. New code has that of the line it was put beside, and none at either end.
    std::optional<std::uint32_t> offset{};
};

// What the branches and region boundaries that aim at an instruction do with code that is put before it.
enum class Branches : std::uint8_t {
    run_it,   // it runs whenever the instruction does, in the same regions
    skip_it,  // it runs only after the line before it, in that line's regions
};

namespace detail {
class Decoder;
}

// Edits cannot fail; encode() says whether the result is a method. An edit leaves every other Position valid.
class Body {
public:
    using Position = std::list<Line>::const_iterator;

    Position begin() const { return lines_.begin(); }
    // Holds no instruction, only the labels that mark the end.
    Position end() const { return std::prev(lines_.end()); }
    std::size_t size() const { return lines_.size() - 1; }

    // Lists to loop over while editing: they do not grow with the new code.
    std::vector<Position> positions() const;
    std::vector<Position> positions_of(Op op) const;

    // For Code to mark. When the same Code is inserted again, that copy gets labels of its own.
    Label new_label();
    Label label_at(Position at);
    // Labels count from 1 to this.
    std::size_t label_count() const { return is_marked_.size(); }

    void insert_before(Position at, const Code& code, Branches branches = Branches::run_it);
    // Runs when `at` goes on to the next line, and not on a branch to that line.
    void insert_after(Position at, const Code& code);
    // Runs once a call, outside every region, even if a loop goes back to the first instruction.
    void prepend(const Code& code) { insert_before(begin(), code, Branches::skip_it); }
    // Outside every region.
    void append(const Code& code) { insert_before(end(), code); }
    // What aimed at the instruction aims at the new code.
    void replace(Position at, const Code& code);
    // What aimed at the instruction aims at the next.
    void remove(Position at);

    // In any order, except that the catches of one try block are tried in this one. Only catches share a try block.
    std::vector<Region> regions;
    // Nil without locals.
    SignatureToken locals{};
    // Whether locals and localloc's memory start as zeros.
    bool init_locals = false;

private:
    friend class detail::Decoder;

    std::list<Line>::iterator editable(Position at) { return lines_.erase(at, at); }
    Label claim(Label label);

    std::list<Line> lines_ = std::list<Line>(1);
    std::vector<bool> is_marked_;
};

}  // namespace clrscope::il
