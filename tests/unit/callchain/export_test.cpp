// Stacks become edges, with counts that were worked out on paper.
#include "callchain/export.h"

#include <gtest/gtest.h>

#include "callchain/read.h"
#include "edge_lines.h"

namespace clrscope::callchain {
namespace {

using profile::FrameKind;
using profile::Metric;

// A stack is one character a frame, root first: a letter is a method of `T`, `-` is native and `?` is unknown.
struct Stacks {
    Stacks() { profile.sources.push_back({.is_recording = true}); }

    profile::Sample path(std::string_view frames) {
        profile::Index stack = profile::empty_stack;
        for (const char frame : frames) {
            profile::Function function{.kind = FrameKind::managed, .module = "M", .declaration = {{"T"}, {frame}}};
            if (frame == '-') function = {FrameKind::native};
            if (frame == '?') function = {FrameKind::unknown};
            profile.frames.push_back({static_cast<profile::Index>(profile.functions.size())});
            profile.functions.push_back(function);
            profile.stacks.push_back({stack, static_cast<profile::Index>(profile.frames.size() - 1)});
            stack = profile.stacks.size() - 1;
        }
        return {.stack = stack};
    }

    profile::Profile profile;
};

TEST(Export, AnEdgeCountsOnceForEachStackThatItIsOn) {
    Stacks stacks;
    stacks.profile.add_counted_sample(stacks.path("ababab"), 5);
    stacks.profile.add_counted_sample(stacks.path("abc"), 2);
    EXPECT_EQ(edge_lines(chains_of(stacks.profile, Metric::samples)),
              "M.dll!T.a > M.dll!T.b 7\nM.dll!T.b > M.dll!T.a 5\nM.dll!T.b > M.dll!T.c 2\n");
}

TEST(Export, AnEdgeCrossesNativeFramesButNotUnknownOnes) {
    Stacks stacks;
    stacks.profile.add_counted_sample(stacks.path("-a--b?c-"), 3);
    EXPECT_EQ(edge_lines(chains_of(stacks.profile, Metric::samples)), "M.dll!T.a > M.dll!T.b 3\n");
}

TEST(Export, CallsCountForTheLastEdgeAlone) {
    Stacks stacks;
    stacks.profile.add_traced_path(stacks.path("ab"), 1, 0);
    stacks.profile.add_traced_path(stacks.path("abb"), 10, 0);
    stacks.profile.add_traced_path(stacks.path("abbb"), 20, 0);
    EXPECT_EQ(edge_lines(chains_of(stacks.profile, Metric::calls)),
              "M.dll!T.b > M.dll!T.b 30\nM.dll!T.a > M.dll!T.b 1\n");
}

TEST(Export, AVeryDeepStackOverflowsNothing) {
    Stacks stacks;
    stacks.profile.add_counted_sample(stacks.path(std::string(100'000, 'a')), 1);
    EXPECT_EQ(edge_lines(chains_of(stacks.profile, Metric::samples)), "M.dll!T.a > M.dll!T.a 1\n");
}

TEST(Export, TheSumOfCountsIsScaledTo32BitsAndNoneVanishes) {
    Stacks stacks;
    stacks.profile.add_cpu_sample(stacks.path("abd"), 20'000'000'000, 0);
    stacks.profile.add_cpu_sample(stacks.path("ac"), 1, 0);
    std::string json;
    const auto keep = [&](std::string_view lines) {
        json += lines;
        return Expected<>();
    };
    ASSERT_TRUE(write_export(stacks.profile, Metric::cpu, formats::LineWriter(keep)));
    EXPECT_EQ(edge_lines(parse_chains(json, "")),
              "M.dll!T.a > M.dll!T.b 200000000\nM.dll!T.a > M.dll!T.c 1\nM.dll!T.b > M.dll!T.d 200000000\n");
}

TEST(Export, AProfileWithoutAnEdgeIsAnError) {
    Stacks stacks;
    stacks.profile.add_counted_sample(stacks.path("-a-"), 1);
    EXPECT_FALSE(chains_of(stacks.profile, Metric::samples));
}

}  // namespace
}  // namespace clrscope::callchain
