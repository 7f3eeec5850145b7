// pprof's profile.proto, gzipped.
#include "formats/pprof.h"

#include <zlib.h>

#include <algorithm>
#include <map>
#include <protozero/pbf_writer.hpp>
#include <unordered_map>

#include "analysis/timeline.h"
#include "clrscope/text.h"

namespace clrscope::formats {
namespace {

using protozero::pbf_writer;

// The numbers of the fields of each message.
namespace proto {
constexpr int sample_type = 1, sample = 2, mapping = 3, location = 4, function = 5, string_table = 6, time_nanos = 9,
              duration_nanos = 10, default_sample_type = 14;
constexpr int id = 1;
constexpr int type_name = 1, type_unit = 2;
constexpr int sample_locations = 1, sample_values = 2, sample_label = 3;
constexpr int label_key = 1, label_text = 2;
constexpr int mapping_file = 5, mapping_has_functions = 7;
constexpr int location_mapping = 2, location_line = 4;
constexpr int function_name = 2, function_file = 4;
}  // namespace proto

class PprofMessage {
public:
    PprofMessage(const profile::Profile& profile, profile::Metric metric) : profile_(profile) {
        string_number("");
        const analysis::Timeline timeline = analysis::Timeline::of(profile, metrics_);
        for (const profile::Metric each : metrics_) {
            pbf_writer type(message_, proto::sample_type);
            type.add_int64(proto::type_name, string_number(name_of(each)));
            type.add_int64(proto::type_unit,
                           string_number(unit_of(each) == profile::Unit::count ? "count" : "nanoseconds"));
        }
        message_.add_int64(proto::default_sample_type, string_number(name_of(metric)));
        add_process();
        for (size_t each = 0; each < timeline.functions.size(); ++each)
            add_function(each + 1, *timeline.functions[each]);
        for (const analysis::Timeline::Lane& lane : timeline.lanes) add_samples(timeline, lane);
        // A string of protobuf must be UTF-8.
        for (const std::string* const text : strings_)
            message_.add_string(proto::string_table, to_utf8(to_utf16(*text)));
    }

    std::string& bytes() { return bytes_; }

private:
    int64_t string_number(std::string_view text) {
        const auto [entry, is_new] = numbers_.try_emplace(std::string(text), strings_.size());
        if (is_new) strings_.push_back(&entry->first);
        return entry->second;
    }

    void add_process() {
        const auto first = std::ranges::find_if(profile_.processes, &profile::Process::is_selected);
        const uint64_t start = profile_.start_unix_ns();
        uint64_t duration = 0;
        for (const profile::Process& each : profile_.processes) {
            duration = std::max(duration, each.identity.start_unix_ns - start + each.duration_ns);
        }
        message_.add_uint64(proto::time_nanos, start);
        message_.add_uint64(proto::duration_nanos, duration);
        // So that pprof does not look for the program, to find its names.
        pbf_writer mapping(message_, proto::mapping);
        mapping.add_uint64(proto::id, 1);
        if (first != profile_.processes.end())
            mapping.add_int64(proto::mapping_file, string_number(first->identity.name));
        mapping.add_bool(proto::mapping_has_functions, true);
    }

    // With a system name too, pprof would take the name for C++ and drop its parameters.
    void add_function(uint64_t id, const profile::Function& function) {
        {
            pbf_writer entry(message_, proto::function);
            entry.add_uint64(proto::id, id);
            entry.add_int64(proto::function_name, string_number(function.name));
            entry.add_int64(proto::function_file, string_number(function.module));
        }
        pbf_writer location(message_, proto::location);
        location.add_uint64(proto::id, id);
        location.add_uint64(proto::location_mapping, 1);
        pbf_writer(location, proto::location_line).add_uint64(proto::id, id);
    }

    void add_samples(const analysis::Timeline& timeline, const analysis::Timeline::Lane& lane) {
        std::map<profile::Index, std::array<uint64_t, profile::metric_count>> values_of_stack;
        for (const profile::Index each : lane.samples) {
            auto& values = values_of_stack[timeline.merged_stacks[profile_.samples()[each].stack]];
            for (size_t metric = 0; metric < metrics_.size(); ++metric)
                values[metric] += profile_.value(metrics_[metric], each);
        }
        const auto labels = labels_of(lane.thread);
        for (const auto& [leaf, values] : values_of_stack) {
            pbf_writer sample(message_, proto::sample);
            {
                protozero::packed_field_uint64 locations(sample, proto::sample_locations);
                for (profile::Index stack = leaf; stack != profile::empty_stack;
                     stack = timeline.stacks[stack].parent) {
                    locations.add_element(timeline.stacks[stack].frame + 1);
                }
            }
            sample.add_packed_uint64(proto::sample_values, values.begin(), values.begin() + std::ssize(metrics_));
            for (const auto& [key, text] : labels) {
                pbf_writer label(sample, proto::sample_label);
                label.add_int64(proto::label_key, key);
                label.add_int64(proto::label_text, text);
            }
        }
    }

    std::vector<std::pair<int64_t, int64_t>> labels_of(profile::Index thread) {
        if (thread == profile::no_thread) return {};
        const auto& [process, os_id, name] = profile_.threads[thread];
        const recording::ProcessRecord& identity = profile_.processes[process].identity;
        std::vector<std::pair<int64_t, int64_t>> labels;
        for (const auto& [key, text] : {std::pair("process", identity.name),
                                        {"pid", std::to_string(identity.pid)},
                                        {"thread", name},
                                        {"tid", std::to_string(os_id)}}) {
            if (!text.empty()) labels.emplace_back(string_number(key), string_number(text));
        }
        return labels;
    }

    const profile::Profile& profile_;
    const std::vector<profile::Metric> metrics_ = profile_.metrics();
    std::string bytes_;
    pbf_writer message_{bytes_};
    std::unordered_map<std::string, int64_t> numbers_;
    std::vector<const std::string*> strings_;
};

}  // namespace

Expected<std::string> pprof_of(const profile::Profile& profile, profile::Metric metric) {
    PprofMessage message(profile, metric);
    std::string& plain = message.bytes();
    if (plain.size() > INT32_MAX) {
        return fail("this profile is past the 2 GB that pprof's format can hold",
                    "Export less of it, with --from, --to or --focus.");
    }
    constexpr int gzip_window_bits = 15 + 16, usual_memory = 8;
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window_bits, usual_memory, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, plain.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(plain.data());
    stream.avail_in = plain.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    const int outcome = deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    if (outcome != Z_STREAM_END)
        return fail("there is not enough memory to compress the profile", "Export less of it.");
    return packed;
}

}  // namespace clrscope::formats
