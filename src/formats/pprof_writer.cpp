// Encodes one profile.proto message, and gzips it as it grows.
#include "formats/pprof_writer.h"

#include <zlib.h>

#include <array>
#include <protozero/pbf_writer.hpp>

#include "clrscope/text.h"

namespace clrscope::formats {
namespace {

using protozero::pbf_writer;

// The numbers of the fields of each message.
namespace proto {
constexpr int sample_type = 1, sample = 2, mapping = 3, location = 4, function = 5, string_table = 6, time_nanos = 9,
              duration_nanos = 10, period_type = 11, period = 12, default_sample_type = 14;
constexpr int id = 1;
constexpr int type_name = 1, type_unit = 2;
constexpr int sample_locations = 1, sample_values = 2, sample_label = 3;
constexpr int label_key = 1, label_text = 2;
constexpr int mapping_file = 5, mapping_has_functions = 7, mapping_has_files = 8, mapping_has_lines = 9;
constexpr int location_mapping = 2, location_line = 4;
constexpr int line_function = 1, line_number = 2;
constexpr int function_name = 2, function_file = 4;
}  // namespace proto

constexpr int gzip_window_bits = 15 + 16, usual_deflate_memory = 8;
constexpr size_t deflate_block_size = size_t{64} << 10;

}  // namespace

PprofWriter::PprofWriter(const Heading& heading, const analysis::Timeline& timeline)
    : timeline_(timeline),
      location_numbers_(timeline.places.size()),
      stream_(std::make_unique<z_stream>()),
      status_(deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, usual_deflate_memory,
                           Z_DEFAULT_STRATEGY)) {
    string_number("");
    for (const ValueType& type : heading.types) add_value_type(proto::sample_type, type);
    pbf_writer message(pending_);
    message.add_int64(proto::default_sample_type, string_number(heading.default_type));
    if (!heading.period_type.name.empty()) {
        add_value_type(proto::period_type, heading.period_type);
        message.add_uint64(proto::period, heading.period);
    }
    message.add_uint64(proto::time_nanos, heading.start_unix_ns);
    message.add_uint64(proto::duration_nanos, heading.duration_ns);
    // So that pprof does not look for the program, to find its names.
    pbf_writer mapping(message, proto::mapping);
    mapping.add_uint64(proto::id, 1);
    mapping.add_int64(proto::mapping_file, string_number(heading.program));
    mapping.add_bool(proto::mapping_has_functions, true);
    mapping.add_bool(proto::mapping_has_files, true);
    mapping.add_bool(proto::mapping_has_lines, true);
}

PprofWriter::~PprofWriter() { deflateEnd(stream_.get()); }

int64_t PprofWriter::string_number(std::string_view text) {
    const auto [entry, is_new] = string_numbers_.try_emplace(std::string(text), strings_.size());
    if (is_new) strings_.push_back(&entry->first);
    return entry->second;
}

void PprofWriter::add_value_type(int field, ValueType type) {
    pbf_writer message(pending_);
    pbf_writer entry(message, field);
    entry.add_int64(proto::type_name, string_number(type.name));
    entry.add_int64(proto::type_unit, string_number(type.unit));
}

// With a system name too, pprof would take the name for C++ and drop its parameters.
uint64_t PprofWriter::function_number(const analysis::Timeline::Place& place) {
    const int64_t name = string_number(place.function->name);
    const int64_t file = string_number(place.line == 0 ? place.function->module : place.file);
    const auto [known, is_new] = function_numbers_.try_emplace({name, file}, function_numbers_.size() + 1);
    if (!is_new) return known->second;
    pbf_writer message(pending_);
    pbf_writer entry(message, proto::function);
    entry.add_uint64(proto::id, known->second);
    entry.add_int64(proto::function_name, name);
    entry.add_int64(proto::function_file, file);
    return known->second;
}

// An inlined frame has a location of its own. In its caller's, pprof would add "(inline)" to the name's own mark.
uint64_t PprofWriter::location_number(profile::Index place) {
    if (location_numbers_[place] != 0) return location_numbers_[place];
    const uint64_t function = function_number(timeline_.places[place]);
    pbf_writer message(pending_);
    pbf_writer location(message, proto::location);
    location.add_uint64(proto::id, ++location_count_);
    location.add_uint64(proto::location_mapping, 1);
    pbf_writer line(location, proto::location_line);
    line.add_uint64(proto::line_function, function);
    if (const uint32_t number = timeline_.places[place].line; number != 0) line.add_int64(proto::line_number, number);
    return location_numbers_[place] = location_count_;
}

std::string PprofWriter::encode_labels(const std::vector<std::pair<std::string_view, std::string>>& labels) {
    std::string encoded;
    pbf_writer sample(encoded);
    for (const auto& [key, text] : labels) {
        if (text.empty()) continue;
        pbf_writer label(sample, proto::sample_label);
        label.add_int64(proto::label_key, string_number(key));
        label.add_int64(proto::label_text, string_number(text));
    }
    return encoded;
}

void PprofWriter::add_sample(profile::Index stack, std::span<const uint64_t> values, std::string_view labels) {
    if (std::exchange(last_stack_, stack) != stack) {
        last_locations_.clear();
        pbf_writer sample(last_locations_);
        protozero::packed_field_uint64 locations(sample, proto::sample_locations);
        for (; stack != profile::empty_stack; stack = timeline_.stacks[stack].parent)
            locations.add_element(location_number(timeline_.stacks[stack].frame));
    }
    sample_ = last_locations_;
    pbf_writer(sample_).add_packed_uint64(proto::sample_values, values.begin(), values.end());
    sample_ += labels;
    pbf_writer(pending_).add_message(proto::sample, sample_);
    if (pending_.size() >= deflate_block_size) compress(Z_NO_FLUSH);
}

void PprofWriter::compress(int flush) {
    plain_size_ += pending_.size();
    stream_->next_in = reinterpret_cast<Bytef*>(pending_.data());
    stream_->avail_in = pending_.size();
    std::array<char, deflate_block_size> block;
    while (status_ == Z_OK && plain_size_ <= INT32_MAX && (stream_->avail_in != 0 || flush == Z_FINISH)) {
        stream_->next_out = reinterpret_cast<Bytef*>(block.data());
        stream_->avail_out = block.size();
        status_ = deflate(stream_.get(), flush);
        packed_.append(block.data(), block.size() - stream_->avail_out);
    }
    pending_.clear();
}

Expected<std::string> PprofWriter::finish() {
    // A string of protobuf must be UTF-8.
    for (const std::string* const text : strings_)
        pbf_writer(pending_).add_string(proto::string_table, to_utf8(to_utf16(*text)));
    compress(Z_FINISH);
    if (plain_size_ > INT32_MAX) {
        return fail("this profile is past the 2 GB that pprof's format can hold",
                    "Export less of it, with --from, --to or --focus.");
    }
    if (status_ != Z_STREAM_END)
        return fail("there is not enough memory to compress the profile", "Export less of it.");
    return std::move(packed_);
}

}  // namespace clrscope::formats
