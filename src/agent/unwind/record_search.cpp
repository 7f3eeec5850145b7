// Finds a frame's record, its caller's frame pointer and its return address, when the frame pointer is not known.
#include "agent/unwind/walk.h"

namespace clrscope::agent {
namespace {

constexpr Address record_alignment = 16;
constexpr Address longest_record_search = 64 << 10;
// A caller without a frame pointer leaves anything in the record. Further up, that is not worth asking a runtime about.
constexpr Address search_for_any_record = 256;
constexpr int most_records_tried = 16;

}  // namespace

// Calls that have returned leave their records in what is now a frame's unused room. So one that leads to the thread's
// entry is preferred.
bool Walk::search_for_record(Address from) {
    if (is_trial_) return false;
    const Address top = snapshot_.registers[stack_register];
    const AddressRange stack{top, top + snapshot_.stack.size()};
    std::optional<Frame> first;
    std::vector<Id> frames;
    int tried = 0;
    code_.set_trying_leftovers(true);
    for (Address record = (from + record_alignment - 1) / record_alignment * record_alignment;
         record < from + longest_record_search && tried < most_records_tried; record += record_alignment) {
        const auto saved_frame_pointer = snapshot_.word_at(record);
        const auto return_address = snapshot_.word_at(record + sizeof(Address));
        if (!saved_frame_pointer || !return_address) break;
        const bool is_chained = *saved_frame_pointer > record && stack.contains(*saved_frame_pointer);
        if (!is_chained && record >= from + search_for_any_record) continue;
        if (*return_address < page_size || stack.contains(*return_address)) continue;

        Walk trial = *this;
        trial.is_trial_ = true;
        if (!trial.return_through_record(record)) continue;
        ++tried;
        const Frame caller = trial.frame_;
        if (!first) first = caller;
        frames.clear();
        if (trial.run(frames, nullptr) == Unwound::to_dead_end) continue;
        first = caller;
        break;
    }
    code_.set_trying_leftovers(false);
    if (first) frame_ = *first;
    return first.has_value();
}

}  // namespace clrscope::agent
