// Keeps one copy of the functions, frames and stacks that every period of a continuous recording repeats.
#include "profile/shared_definitions.h"

namespace clrscope::profile {
namespace {

// Where the items from `first` on have gone.
struct Moves {
    size_t first = 0;
    std::vector<Index> indexes;

    Index of(Index index) const { return index < first ? index : indexes[index - first]; }
};

// `key_of` may first bring the item's own indexes up to date.
template <class Item, class Known, class KeyOf>
void drop_repeats(std::vector<Item>& items, Known& known, Moves& moves, KeyOf key_of) {
    size_t kept = moves.first;
    for (size_t at = moves.first; at < items.size(); ++at) {
        const auto [entry, is_new] = known.try_emplace(key_of(items[at]), kept);
        moves.indexes.push_back(entry->second);
        if (is_new && kept++ != at) items[kept - 1] = std::move(items[at]);
    }
    items.resize(kept);
}

std::string identity_of(const Function& function) {
    std::string key{static_cast<char>(function.kind), static_cast<char>(function.declaration.types.size())};
    for (const std::string* text : {&function.name, &function.module, &function.declaration.method})
        (key += *text) += '\0';
    for (const auto* texts : {&function.declaration.types, &function.declaration.type_arguments}) {
        for (const std::string& text : *texts) (key += text) += '\0';
    }
    return key;
}

}  // namespace

void SharedDefinitions::take_latest_of(Profile& profile) {
    if (profile.processes.size() > earlier_.processes && profile.processes.back().period) share(profile);
    earlier_ = {profile.files.size(),  profile.functions.size(), profile.frames.size(),
                profile.stacks.size(), profile.samples().size(), profile.processes.size()};
}

void SharedDefinitions::share(Profile& profile) {
    Moves files{earlier_.files}, functions{earlier_.functions}, frames{earlier_.frames}, stacks{earlier_.stacks};
    drop_repeats(profile.files, files_, files, [](const std::string& file) { return file; });
    drop_repeats(profile.functions, functions_, functions, identity_of);
    drop_repeats(profile.frames, frames_, frames, [&](Frame& frame) {
        frame.function = functions.of(frame.function);
        frame.file = files.of(frame.file);
        return std::tuple(frame.function, frame.tier, frame.file, frame.line);
    });
    drop_repeats(profile.stacks, stacks_, stacks, [&](Stack& stack) {
        stack = {stacks.of(stack.parent), frames.of(stack.frame)};
        return uint64_t{stack.parent} << 32 | stack.frame;
    });
    for (size_t sample = earlier_.samples; sample < profile.samples().size(); ++sample)
        profile.set_stack(sample, stacks.of(profile.samples()[sample].stack));
}

}  // namespace clrscope::profile
