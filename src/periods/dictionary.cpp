// The definitions of a stream that never ends, which writes each into a period only when the period needs it.
#include "periods/dictionary.h"

#include <map>
#include <ranges>

#include "periods/weight.h"

namespace clrscope::periods {
namespace {

// Its marks and links, the block that holds it, and its place in a table.
constexpr size_t bytes_beside_a_definition = 96;
// The recorder keeps its own, for symbols and lines.
constexpr size_t copies_of_a_module_record = 5;

size_t weight_of(const auto& record) { return bytes_beside_a_definition + bytes_of_value(record); }

}  // namespace

struct Dictionary::Thread {
    explicit Thread(size_t& total) : weight(total, 0) {}

    recording::ThreadRecord record;
    Mark mark;
    Weight weight;
};

struct Dictionary::Module {
    Module(const recording::ModuleRecord& its_record, size_t& total)
        : record(its_record), weight(total, copies_of_a_module_record * weight_of(record)) {}

    struct Symbol {
        std::string name;
        Mark mark;
    };

    recording::ModuleRecord record;
    std::map<uint64_t, Symbol> symbols;  // by function
    Mark mark;
    Weight weight;
};

struct Dictionary::Method {
    Method(const recording::MethodRecord& its_record, std::shared_ptr<Module> its_module, size_t& total)
        : record(its_record), module(std::move(its_module)), weight(total, weight_of(record)) {}

    recording::MethodRecord record;
    std::shared_ptr<Module> module;
    Mark mark;
    Weight weight;
};

struct Dictionary::Frame {
    Frame(const recording::FrameRecord& its_record, size_t& total)
        : record(its_record), weight(total, weight_of(record)) {}

    recording::FrameRecord record;
    std::shared_ptr<Method> method;
    std::shared_ptr<Module> module;
    std::unique_ptr<recording::LineRecord> line;
    Mark mark;
    Weight weight;
};

struct Dictionary::Stack {
    Stack(std::shared_ptr<Stack> its_parent, std::shared_ptr<Frame> its_frame, size_t& total)
        : parent(std::move(its_parent)), frame(std::move(its_frame)), weight(total, bytes_beside_a_definition) {}
    Stack(const Stack&) = delete;
    // In a loop, as recursion would need a frame for each of the program's.
    ~Stack() {
        while (parent.use_count() == 1) parent = std::exchange(parent->parent, nullptr);
    }

    std::shared_ptr<Stack> parent;
    std::shared_ptr<Frame> frame;
    Mark mark;
    Weight weight;
};

void Dictionary::add(const recording::ThreadRecord& record) {
    std::shared_ptr<Thread>& thread = threads_[record.thread];
    if (!thread) thread = std::make_shared<Thread>(bytes_);
    thread->record = record;
    thread->record.name.shrink_to_fit();  // or an earlier, longer name would keep its room
    thread->weight.set(weight_of(record));
    if (is_written(thread->mark)) period_.write(record);
}

void Dictionary::add(const recording::ModuleRecord& record) {
    modules_.push_back(std::make_shared<Module>(record, bytes_));
}

void Dictionary::add(const recording::MethodRecord& record) {
    methods_.push_back(std::make_shared<Method>(record, modules_[record.module], bytes_));
}

void Dictionary::add(const recording::FrameRecord& record) {
    Frame& frame = *frames_.emplace_back(std::make_shared<Frame>(record, bytes_));
    frame.method = methods_[record.method];
    frame.module = modules_[record.module];
}

void Dictionary::add(const recording::StacksRecord& record) {
    size_t parent = record.parent;
    for (const Id frame : record.frames) {
        stacks_.push_back(std::make_shared<Stack>(stacks_[parent], frames_[frame], bytes_));
        parent = stacks_.size() - 1;
    }
}

// It follows its frame at once, before any sample can have needed it.
void Dictionary::add(const recording::SymbolRecord& record) {
    Module& module = *modules_[record.module];
    module.symbols[record.function] = {record.name};
    module.weight.add(weight_of(record));
}

void Dictionary::add(const recording::LineRecord& record) {
    Frame& frame = *frames_[record.frame];
    frame.line = std::make_unique<recording::LineRecord>(record);
    frame.weight.add(weight_of(record));
    frame.line->frame = frame.mark.id;
    if (is_written(frame.mark)) period_.write(*frame.line);
}

void Dictionary::renew(const channel::Renew& renewal) {
    std::vector<std::shared_ptr<Stack>> stacks{nullptr};
    for (const Id stack : renewal.stacks) stacks.push_back(stacks_[stack]);
    stacks_ = std::move(stacks);
    std::unordered_map<Id, std::shared_ptr<Thread>> threads;
    for (const Id thread : renewal.threads) threads[thread] = threads_.at(thread);
    threads_ = std::move(threads);
    if (!renewal.forgets_code) return;
    modules_.resize(1);
    methods_.resize(1);
    frames_.resize(1);
}

Dictionary::Place Dictionary::place_of(const recording::SampleRecord& sample) const {
    return {threads_.at(sample.thread), stacks_[sample.stack]};
}

void Dictionary::put_at(const Place& place, recording::SampleRecord& sample) {
    if (!is_written(place.thread->mark)) period_.write(place.thread->record);
    place.thread->mark.period = period_count_;
    sample.thread = place.thread->record.thread;
    sample.stack = write(*place.stack);
}

void Dictionary::begin_period() {
    ++period_count_;
    written_ = {};
}

Id Dictionary::mark_as_next(Mark& mark, Id& last) const {
    mark = {period_count_, ++last};
    return last;
}

Id Dictionary::write(Module* module) {
    if (!module) return 0;
    if (is_written(module->mark)) return module->mark.id;
    period_.write(module->record);
    return mark_as_next(module->mark, written_.modules);
}

Id Dictionary::write(Method* method) {
    if (!method) return 0;
    if (is_written(method->mark)) return method->mark.id;
    method->record.module = write(method->module.get());
    period_.write(method->record);
    return mark_as_next(method->mark, written_.methods);
}

Id Dictionary::write(Frame& frame) {
    if (is_written(frame.mark)) return frame.mark.id;
    frame.record.method = write(frame.method.get());
    frame.record.module = write(frame.module.get());
    period_.write(frame.record);
    const Id id = mark_as_next(frame.mark, written_.frames);
    if (frame.module) write_symbol(*frame.module, frame.record.function);
    if (frame.line) {
        frame.line->frame = id;
        period_.write(*frame.line);
    }
    return id;
}

void Dictionary::write_symbol(Module& module, uint64_t function) {
    const auto symbol = module.symbols.find(function);
    if (symbol == module.symbols.end() || is_written(symbol->second.mark)) return;
    symbol->second.mark.period = period_count_;
    period_.write(recording::SymbolRecord{module.mark.id, function, symbol->second.name});
}

Id Dictionary::write(Stack& stack) {
    if (is_written(stack.mark)) return stack.mark.id;
    unwritten_.clear();
    Stack* known = &stack;
    for (; known && !is_written(known->mark); known = known->parent.get()) unwritten_.push_back(known);

    recording::StacksRecord record{known ? known->mark.id : 0};
    for (Stack* each : std::views::reverse(unwritten_)) {
        record.frames.push_back(write(*each->frame));
        mark_as_next(each->mark, written_.stacks);
    }
    period_.write(record);
    return stack.mark.id;
}

}  // namespace clrscope::periods
