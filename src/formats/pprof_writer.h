// Encodes one profile.proto message, and gzips it as it grows.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/timeline.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's name

namespace clrscope::formats {

class PprofWriter {
public:
    struct ValueType {
        std::string_view name;
        std::string_view unit;
    };

    struct Heading {
        std::vector<ValueType> types;
        std::string_view default_type;
        ValueType period_type;  // without a name, there is no period
        uint64_t period = 1;
        uint64_t start_unix_ns = 0;
        uint64_t duration_ns = 0;
        std::string_view program;
    };

    // Only the places that samples pass through are written.
    PprofWriter(const Heading& heading, const analysis::Timeline& timeline);
    PprofWriter(const PprofWriter&) = delete;
    ~PprofWriter();

    // For `add_sample`. Labels without a value are left out.
    std::string encode_labels(const std::vector<std::pair<std::string_view, std::string>>& labels);
    // `stack` is one of the timeline's. Samples of one stack are cheapest one after another.
    void add_sample(profile::Index stack, std::span<const uint64_t> values, std::string_view labels = {});
    Expected<std::string> finish();
    // Before compression. Complete after `finish`.
    uint64_t plain_size() const { return plain_size_; }

private:
    int64_t string_number(std::string_view text);
    void add_value_type(int field, ValueType type);
    uint64_t function_number(const analysis::Timeline::Place& place);
    uint64_t location_number(profile::Index place);
    void compress(int flush);

    const analysis::Timeline& timeline_;
    std::unordered_map<std::string, int64_t> string_numbers_;
    std::vector<const std::string*> strings_;
    std::map<std::pair<int64_t, int64_t>, uint64_t> function_numbers_;  // by name and file
    std::vector<uint32_t> location_numbers_;                            // of each place; 0 until it is written
    uint32_t location_count_ = 0;
    profile::Index last_stack_ = profile::empty_stack;
    std::string last_locations_;
    std::string sample_;
    std::string pending_;
    std::string packed_;
    uint64_t plain_size_ = 0;
    std::unique_ptr<z_stream_s> stream_;
    int status_;
};

}  // namespace clrscope::formats
