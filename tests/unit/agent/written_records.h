// An encoder whose records a test can read back, checked as the tool checks them.
#pragma once

#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "recording/encoder.h"
#include "recording/record_decoder.h"

namespace clrscope::agent {

class WrittenRecords {
public:
    WrittenRecords() { encoder.write(recording::ProcessRecord{}); }

    template <class Kind>
    const std::vector<Kind>& all() {
        const auto decoded = decoder_.decode(encoder.bytes(), [this](const recording::Record& record) {
            std::apply([&](auto&... lists) { (keep(record, lists), ...); }, lists_);
        });
        EXPECT_TRUE(decoded) << decoded.error().cause;
        encoder.clear();
        return std::get<std::vector<Kind>>(lists_);
    }

    recording::Encoder encoder;

private:
    template <class Kind>
    static void keep(const recording::Record& record, std::vector<Kind>& list) {
        if (const auto* found = std::get_if<Kind>(&record)) list.push_back(*found);
    }

    recording::RecordDecoder decoder_;
    std::tuple<std::vector<recording::ModuleRecord>, std::vector<recording::FrameRecord>,
               std::vector<recording::StacksRecord>, std::vector<recording::LossRecord>,
               std::vector<recording::SamplingRecord>, std::vector<recording::MethodRecord>,
               std::vector<recording::SampleRecord>>
        lists_;
};

}  // namespace clrscope::agent
