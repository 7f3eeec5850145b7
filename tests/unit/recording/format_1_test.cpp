// A real recording of format version 1 opens for ever. The expected values come from a separate reader, written from
// docs/recording-format.md. Never replace the file: add another beside it.
#include <gtest/gtest.h>

#include <map>

#include "record_text.h"
#include "recording/reader.h"

namespace clrscope::recording {
namespace {

class FormatOne : public testing::Test {
protected:
    template <class Kind>
    const Kind& nth(size_t number) const {
        return std::get<Kind>(by_kind.at(Kind::kind).at(number - 1));
    }

    std::map<uint32_t, std::vector<Record>> by_kind;
    const ReadOutcome outcome =
        read_recording(CLRSCOPE_SOURCE_DIR "/tests/recordings/format-1.clrscope", [this](uint32_t,
                                                                                         const Record& record) {
            by_kind[std::visit([](const auto& each) { return each.kind; }, record)].push_back(record);
        }).value();
};

TEST_F(FormatOne, OpensWhole) {
    EXPECT_EQ(outcome.version, 1U);
    EXPECT_EQ(outcome.bytes_read, 21'218U);
    EXPECT_FALSE(outcome.cut_short || outcome.damage);
    const std::map<uint32_t, size_t> expected{{2, 2},   {3, 1},   {4, 4},   {5, 19},  {6, 188}, {7, 845},
                                              {8, 288}, {9, 764}, {12, 17}, {13, 10}, {14, 1}};
    std::map<uint32_t, size_t> counts;
    for (const auto& [kind, records] : by_kind) counts[kind] = records.size();
    EXPECT_EQ(counts, expected);
}

TEST_F(FormatOne, DescribesItsProcess) {
    const ProcessRecord process{
        .pid = 19449,
        .parent_pid = 19447,
        .name = "Scenarios",
        .command_line = {"/tmp/app/dotnet/dotnet", "/tmp/app/Scenarios/Scenarios.dll", "names", "seconds=1"},
        .runtime = "CoreCLR",
        .runtime_version = "8.0.31",
        .platform = "linux-x64",
        .gc_mode = "workstation",
        .processors = 2,
        .start_unix_ns = 1'798'230'722'135'802'168,
        .agent_version = "0.1.0"};
    EXPECT_EQ(record_text(nth<ProcessRecord>(2)), record_text(process));
    EXPECT_EQ(nth<SamplingRecord>(1).clock, Clock::perf_and_timer);
    EXPECT_EQ(nth<SamplingRecord>(1).requested_hz, 1000U);
    EXPECT_EQ(nth<ThreadRecord>(4).os_id, 19459U);
    EXPECT_EQ(nth<ThreadRecord>(4).name, ".NET Finalizer");
    EXPECT_EQ(nth<UsageRecord>(10).program_cpu_ns, 817'840'068U);
    EXPECT_EQ(nth<EndRecord>(1).time, Time{1'715'396});
}

TEST_F(FormatOne, NamesItsCode) {
    const auto& save = nth<MethodRecord>(82);
    EXPECT_EQ(save.token, 100'663'503U);
    EXPECT_EQ(save.description.compiled.types, (Texts{"Cart", "<SaveAsync>d__12"}));
    EXPECT_EQ(save.description.source,
              (metadata::MethodName{
                  .name_space = "Scenarios", .types = {"Cart"}, .name = "SaveAsync", .parameters = {"int"}}));
    EXPECT_EQ(nth<ModuleRecord>(save.module).name, "Scenarios");
    EXPECT_EQ(nth<ModuleRecord>(save.module).identity, "ed360cc5-73f7-4c21-9dcb-c5b83740b6ca");
    EXPECT_EQ(nth<MethodRecord>(89).method_arguments, Texts{"System.Int32"});
    EXPECT_EQ(nth<MethodRecord>(94).description.compiled.type_parameters, Texts{"T"});
    EXPECT_EQ(nth<MethodRecord>(95).description.compiled.name, "EarlyDynamicMethod");
    EXPECT_EQ(nth<SymbolRecord>(1).function, 1'748'384U);
    EXPECT_EQ(nth<SymbolRecord>(1).name, "coreclr_initialize");
}

TEST_F(FormatOne, HasItsTotals) {
    std::vector<Id> leaf_of_stack{0};
    for (const Record& record : by_kind[StacksRecord::kind]) {
        for (const Id frame : std::get<StacksRecord>(record).frames) leaf_of_stack.push_back(frame);
    }
    std::map<ValueKind, uint64_t> totals;
    std::map<std::string, uint64_t> self;
    for (const Record& record : by_kind[SampleRecord::kind]) {
        const auto& sample = std::get<SampleRecord>(record);
        const Value value = sample.values.at(0);
        const auto& leaf = nth<FrameRecord>(leaf_of_stack.at(sample.stack));
        totals[value.what] += value.amount;
        if (leaf.what == FrameKind::managed)
            self[nth<MethodRecord>(leaf.method).description.compiled.name] += value.amount;
    }
    EXPECT_EQ(totals[ValueKind::user_ns], 761'543'476U);
    EXPECT_EQ(totals[ValueKind::kernel_ns], 66'543'330U);
    EXPECT_EQ(self["Steps"], 568'461'000U);
    EXPECT_EQ(self["SumBelow"], 29'919'000U);
}

}  // namespace
}  // namespace clrscope::recording
