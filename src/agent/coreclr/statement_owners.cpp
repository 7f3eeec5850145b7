// Decides which inlined method each statement of machine code belongs to.
#include "agent/coreclr/statement_owners.h"

#include <algorithm>
#include <optional>

namespace clrscope::agent {
namespace {

using il::Op;

bool op_name_starts(Op op, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [name = il::info_of(op).name](auto start) { return name.starts_with(start); });
}

// The JIT may move such a statement's value to where it is used.
bool stores_variable(Op op) { return op_name_starts(op, {"stloc", "starg"}); }
bool ends_statement(Op op) { return il::info_of(op).pushes == 0 && op != Op::nop; }
bool makes_call(Op op) {
    return op_name_starts(op, {"call", "new", "box", "unbox", "castclass", "isinst", "throw", "rethrow"});
}
// A write barrier, or what finds a class's static fields.
bool may_call_helper(Op op) { return op_name_starts(op, {"stfld", "stelem", "stind", "stobj", "ldsfld", "stsfld"}); }

// Roughly in cycles.
uint32_t work_of(Op op) {
    if (op_name_starts(op, {"div", "rem"})) return 10;
    if (makes_call(op) || op_name_starts(op, {"mul"})) return 3;
    const bool is_free = (il::info_of(op).pops == 0 && op != Op::ldsfld) || stores_variable(op) ||
                         op_name_starts(op, {"conv", "dup", "pop", "ret"});
    return is_free ? 0 : 1;
}

class Statements {
public:
    Statements(const InlineTree& tree, std::span<const IlOutline> outlines) : tree_(tree) {
        for (const IlOutline& outline : outlines)
            methods_.push_back({outline.steps, outline.is_virtual, std::vector<Mark>(outline.steps.size())});
        for (const IlBoundary& boundary : tree.boundaries) {
            if (Mark* mark = methods_[boundary.inlinee].mark_at(boundary.il_offset)) mark->begins_statement = true;
            for (uint32_t at = boundary.inlinee; at != 0; at = caller_of(at)) methods_[at].has_code = true;
        }
        // Callees first.
        for (auto index = static_cast<uint32_t>(methods_.size() - 1); index != 0; --index) {
            methods_[index].returned = returned_expression(index);
            methods_[index].returned_work = work_in(methods_[index].returned);
            if (Mark* mark = methods_[caller_of(index)].mark_at(tree.methods[index].call_offset)) mark->inlinee = index;
        }
        for (size_t index = 0; index < tree.boundaries.size(); ++index) {
            statements_.push_back(statement_after(index));
            for_each_step(statements_.back(),
                          [&](uint32_t method, size_t at) { methods_[method].marks[at].is_placed = true; });
        }
    }

    IlBoundary owner_of_work(size_t index) const {
        IlBoundary owner = tree_.boundaries[index];
        // NOLINTNEXTLINE(bugprone-infinite-loop): each turn asks for `callee` anew
        for (Steps steps = statements_[index]; const uint32_t callee = main_callee(steps);) {
            steps = methods_[callee].returned;
            owner = {owner.native_offset, methods_[callee].steps[steps.end - 1].offset, callee};
        }
        return owner;
    }

    IlBoundary owner_of_calls(size_t index) const {
        const IlBoundary& boundary = tree_.boundaries[index];
        if (methods_[boundary.inlinee].steps.empty()) return boundary;
        std::optional<IlBoundary> owner;
        const auto add_call = [&](uint32_t method, size_t at) {
            if (!is_real_call(method, at)) return;
            if (!owner) owner = {boundary.native_offset, methods_[method].steps[at].offset, method};
            while (method != owner->inlinee) {
                if (method > owner->inlinee) {
                    method = caller_of(method);
                } else {
                    owner = {boundary.native_offset, tree_.methods[owner->inlinee].call_offset,
                             caller_of(owner->inlinee)};
                }
            }
        };
        bool has_helper = false;
        for_each_step(statements_[index], [&](uint32_t method, size_t at) {
            add_call(method, at);
            has_helper = has_helper || may_call_helper(methods_[method].steps[at].op);
        });
        for_each_unplaced_step_after(statements_[index], add_call);
        // A call that the IL cannot explain is from code that the JIT has moved here.
        return owner.value_or(has_helper ? boundary : IlBoundary{boundary.native_offset, IlBoundary::unmapped});
    }

private:
    struct Steps {
        uint32_t method = 0;
        size_t begin = 0;
        size_t end = 0;
    };

    struct Mark {
        uint32_t inlinee = 0;           // that it calls
        bool begins_statement = false;  // one that has a boundary
        bool is_placed = false;         // in such a statement
    };

    struct Method {
        std::span<const IlStep> steps;
        bool is_virtual = false;
        std::vector<Mark> marks;  // one for each step
        bool has_code = false;    // it, or a callee of it, has a boundary
        Steps returned;           // those that are a part of the caller's statement
        uint32_t returned_work = 0;

        size_t step_at(uint32_t offset) const {
            const auto step = std::ranges::lower_bound(steps, offset, {}, &IlStep::offset);
            return step != steps.end() && step->offset == offset ? step - steps.begin() : steps.size();
        }
        Mark* mark_at(uint32_t offset) { return step_at(offset) < steps.size() ? &marks[step_at(offset)] : nullptr; }
    };

    uint32_t caller_of(uint32_t method) const { return tree_.methods[method].caller; }
    size_t call_of(uint32_t method) const {
        return methods_[caller_of(method)].step_at(tree_.methods[method].call_offset);
    }

    // An inlinee's own statements split its caller's in two: the arguments, and what uses the result.
    bool splits_statement(const Mark& mark) const { return mark.inlinee != 0 && methods_[mark.inlinee].has_code; }

    // Inlining leaves the making of an object, and the call itself for when the JIT has guessed the wrong target.
    bool is_real_call(uint32_t method, size_t at) const {
        const IlStep& step = methods_[method].steps[at];
        const uint32_t inlinee = methods_[method].marks[at].inlinee;
        if (inlinee == 0 || step.op == Op::newobj) return makes_call(step.op);
        return step.op == Op::callvirt && (methods_[inlinee].is_virtual || step.callee == "Invoke");
    }

    // With several returns there is none: each stores its value in a statement of its own.
    Steps returned_expression(uint32_t index) const {
        const Method& method = methods_[index];
        const auto steps = method.steps;
        if (std::ranges::count(steps, Op::ret, &IlStep::op) != 1) return {};
        const size_t end = std::ranges::find(steps, Op::ret, &IlStep::op) - steps.begin();
        if (end == 0 || ends_statement(steps[end - 1].op)) return {};

        size_t begin = end;
        size_t without_this_statement = end;
        while (begin != 0 && !steps[begin].is_branched_to) {
            const Op op = steps[--begin].op;
            const Mark& mark = method.marks[begin];
            if (ends_statement(op) && !stores_variable(op)) return {index, begin + 1, end};
            if (splits_statement(mark)) break;
            if (ends_statement(op)) without_this_statement = begin + 1;
            if (mark.inlinee != 0 && without_this_statement == end) without_this_statement = begin;
            if (mark.begins_statement) return {index, without_this_statement, end};
        }
        return {index, begin, end};
    }

    Steps statement_after(size_t index) const {
        const IlBoundary& boundary = tree_.boundaries[index];
        const Method& method = methods_[boundary.inlinee];
        Steps steps{boundary.inlinee, method.step_at(boundary.il_offset)};

        uint32_t callee = index == 0 ? 0 : tree_.boundaries[index - 1].inlinee;
        while (callee != 0 && caller_of(callee) != boundary.inlinee) callee = caller_of(callee);
        const size_t call = callee == 0 ? method.steps.size() : call_of(callee);
        const bool uses_result =
            steps.begin <= call && call < method.steps.size() &&
            std::ranges::none_of(std::span(method.marks).subspan(steps.begin + 1, call - steps.begin),
                                 &Mark::begins_statement);
        if (uses_result) steps.begin = call;

        for (steps.end = steps.begin; steps.end < method.steps.size();) {
            const bool is_first = steps.end == steps.begin;
            const Mark& mark = method.marks[steps.end];
            if (!is_first && (mark.begins_statement || method.steps[steps.end].is_branched_to)) break;
            if (splits_statement(mark) && !(is_first && uses_result)) break;
            if (ends_statement(method.steps[steps.end++].op)) break;
        }
        return steps;
    }

    // With the expressions that its inlinees return.
    template <class Visit>
    void for_each_step(Steps steps, const Visit& visit) const {
        for (size_t at = steps.begin; at < steps.end; ++at) {
            visit(steps.method, at);
            if (const uint32_t inlinee = methods_[steps.method].marks[at].inlinee)
                for_each_step(methods_[inlinee].returned, visit);
        }
    }

    // Those whose code may follow without a boundary: into inlinees and out of them, up to the next that is placed.
    void for_each_unplaced_step_after(Steps steps, const auto& visit) const {
        uint32_t index = steps.method;
        size_t at = steps.end;
        const auto has_returned = [&] { return at != 0 && methods_[index].steps[at - 1].op == Op::ret; };
        for (bool leaves = has_returned(); index != 0 || (!leaves && at < methods_[0].steps.size());) {
            if (leaves || at >= methods_[index].steps.size()) {
                at = call_of(index) + 1;
                index = caller_of(index);
                leaves = false;
                continue;
            }
            const Mark& mark = methods_[index].marks[at];
            if (mark.inlinee == 0 && mark.is_placed) return;
            if (!mark.is_placed) visit(index, at);
            ++at;
            if (mark.inlinee == 0) continue;
            index = mark.inlinee;
            at = 0;
        }
    }

    uint32_t work_in(Steps steps) const {
        const Method& method = methods_[steps.method];
        uint32_t work = 0;
        for (size_t at = steps.begin; at < steps.end; ++at) {
            const uint32_t inlinee = method.marks[at].inlinee;
            work += inlinee == 0 ? work_of(method.steps[at].op)
                                 : methods_[inlinee].returned_work + (is_real_call(steps.method, at) ? 1 : 0);
        }
        return work;
    }

    // Or 0.
    uint32_t main_callee(Steps steps) const {
        const uint32_t all = work_in(steps);
        for (size_t at = steps.begin; at < steps.end; ++at) {
            const uint32_t inlinee = methods_[steps.method].marks[at].inlinee;
            if (2 * methods_[inlinee].returned_work > all) return inlinee;
        }
        return 0;
    }

    const InlineTree& tree_;
    std::vector<Method> methods_;
    std::vector<Steps> statements_;  // one for each boundary
};

}  // namespace

StatementOwners statement_owners(const InlineTree& tree, std::span<const IlOutline> outlines) {
    const Statements statements(tree, outlines);
    StatementOwners owners;
    for (size_t index = 0; index < tree.boundaries.size(); ++index) {
        owners.of_work.push_back(statements.owner_of_work(index));
        owners.of_calls.push_back(statements.owner_of_calls(index));
    }
    return owners;
}

}  // namespace clrscope::agent
