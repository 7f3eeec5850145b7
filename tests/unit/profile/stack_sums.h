// A Profile's content in a form that tests can compare, found without the analyses.
#pragma once

#include <map>
#include <string>

#include "profile/from_recording.h"
#include "profile/recording_builder.h"

namespace clrscope::fixtures {

using StackSums = std::map<std::string, uint64_t>;

// Keys are names between `;`, root first. Sums of 0 are left out.
inline StackSums stack_sums(const profile::Profile& profile, profile::Metric metric = profile::Metric::cpu) {
    StackSums sums;
    for (size_t i = 0; i < profile.samples().size(); ++i) {
        std::string text;
        for (auto at = profile.samples()[i].stack; at != profile::empty_stack; at = profile.stacks[at].parent) {
            text.insert(0, profile.function_of(profile.stacks[at].frame).name + (text.empty() ? "" : ";"));
        }
        if (profile.value(metric, i) != 0) sums[text] += profile.value(metric, i);
    }
    return sums;
}

inline profile::Profile profile_of(const RecordingBuilder& recording, profile::Profile earlier = {}) {
    const ScratchFolder folder;
    EXPECT_TRUE(add_recording(earlier, recording.save(folder / "test.clrscope")));
    return earlier;
}

inline profile::Profile shop_profile() {
    RecordingBuilder recording;
    recording.shop().end();
    return profile_of(recording);
}

}  // namespace clrscope::fixtures
