// Reads the stacks of a speedscope file as it streams by. Its keys may come in any order.
#include "formats/speedscope_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "profile/stack_index.h"

namespace clrscope::formats {
namespace {

// Where a value is. `elsewhere` is passed over, with all that is in it.
enum class Place {
    document,
    root,
    exporter,
    metric,
    shared,
    frames,
    frame,
    frame_name,
    profiles,
    profile,
    unit,
    end_value,
    samples,
    sample,
    sample_frame,
    weights,
    weight,
    events,
    event,
    event_type,
    event_frame,
    event_time,
    elsewhere
};

enum class Kind { object, list, text, number, other };

struct Member {
    Place parent;
    std::string_view key;  // empty for the items of a list
    Place place;
    Kind kind;
};

constexpr auto speedscope_members = std::to_array<Member>({
    {Place::sample, "", Place::sample_frame, Kind::number},
    {Place::event, "type", Place::event_type, Kind::text},
    {Place::event, "frame", Place::event_frame, Kind::number},
    {Place::event, "at", Place::event_time, Kind::number},
    {Place::events, "", Place::event, Kind::object},
    {Place::samples, "", Place::sample, Kind::list},
    {Place::weights, "", Place::weight, Kind::number},
    {Place::frames, "", Place::frame, Kind::object},
    {Place::frame, "name", Place::frame_name, Kind::text},
    {Place::document, "", Place::root, Kind::object},
    {Place::root, "exporter", Place::exporter, Kind::text},
    {Place::root, "clrscopeMetric", Place::metric, Kind::text},
    {Place::root, "shared", Place::shared, Kind::object},
    {Place::shared, "frames", Place::frames, Kind::list},
    {Place::root, "profiles", Place::profiles, Kind::list},
    {Place::profiles, "", Place::profile, Kind::object},
    {Place::profile, "unit", Place::unit, Kind::text},
    {Place::profile, "endValue", Place::end_value, Kind::number},
    {Place::profile, "samples", Place::samples, Kind::list},
    {Place::profile, "weights", Place::weights, Kind::list},
    {Place::profile, "events", Place::events, Kind::list},
});

// One of a file's profiles, whose unit may come last.
struct OpenProfile {
    std::string unit = "none";
    std::optional<double> end_value;
    std::vector<profile::Index> samples;
    std::vector<double> weights;
    std::unordered_map<profile::Index, long double> values;

    profile::Index stack = profile::empty_stack;
    std::unordered_map<profile::Index, size_t> times_open;
    std::optional<double> time;

    // Exporters round times, so that one can lie before the last.
    void advance_to(double later) {
        if (time && later > *time) values[stack] += static_cast<long double>(later) - *time;
        time = std::max(time.value_or(later), later);
    }
};

struct OpenEvent {
    std::string type;
    std::optional<profile::Index> frame;
    std::optional<double> time;
};

const char* values_in(profile::Unit unit) {
    return unit == profile::Unit::count ? "counts" : unit == profile::Unit::bytes ? "bytes" : "times";
}

class SpeedscopeReader final : public nlohmann::json_sax<nlohmann::json> {
public:
    Expected<SpeedscopeStacks> read(std::istream& json) {
        if (!nlohmann::json::sax_parse(json, this)) return fail(problem_);
        if (profile_count_ == 0) return fail(R"(it is JSON without speedscope's "profiles")");
        for (const profile::Stack& stack : std::span(result_.stacks).subspan(1)) {
            if (stack.frame < result_.frames.size()) continue;
            return fail(fmt::format("it uses frame {}, and shared.frames has {}", stack.frame, result_.frames.size()));
        }
        return std::move(result_);
    }

    bool null() override { return find(Kind::other).has_value(); }
    bool boolean(bool /*value*/) override { return null(); }
    bool binary(binary_t& /*value*/) override { return null(); }
    bool number_integer(number_integer_t value) override { return take(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return take(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return take(value); }
    bool start_object(size_t /*size*/) override { return enter(Kind::object); }
    bool start_array(size_t /*size*/) override { return enter(Kind::list); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& text) override {
        if (depth_elsewhere_ == 0) levels_.back().key = text;
        return true;
    }

    bool string(string_t& text) override {
        const std::optional<Place> place = find(Kind::text);
        if (place == Place::exporter) result_.exporter = text;
        if (place == Place::metric) result_.metric = text;
        if (place == Place::frame_name) result_.frames.back() = text;
        if (place == Place::unit) profile_.unit = text;
        if (place == Place::event_type) event_.type = text;
        return place.has_value();
    }

    bool parse_error(size_t /*byte*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
        const std::string_view what = error.what();
        problem_ = what.substr(what.find("] ") + 2, 200);
        return false;
    }

private:
    struct Level {
        Place place = Place::document;
        std::string key;
        size_t items = 0;
    };

    bool refuse(const std::string& why) {
        for (const Level& level : std::span(levels_).subspan(1)) {
            problem_ +=
                level.key.empty() ? fmt::format("[{}]", level.items - 1) : (problem_.empty() ? "" : ".") + level.key;
        }
        problem_ += (problem_.empty() ? "it " : " ") + why;
        return false;
    }

    // Nothing if the value is of the wrong kind.
    std::optional<Place> find(Kind kind) {
        if (depth_elsewhere_ != 0) return Place::elsewhere;
        Level& level = levels_.back();
        ++level.items;
        const auto member = std::ranges::find_if(speedscope_members, [&](const Member& each) {
            return each.parent == level.place && each.key == level.key;
        });
        if (member == speedscope_members.end()) return Place::elsewhere;
        if (member->kind == kind) return member->place;
        // Some versions of dotnet-trace put endValue in quotes.
        if (member->place == Place::end_value || member->place == Place::exporter) return Place::elsewhere;
        constexpr std::array<const char*, 4> kinds{"an object", "a list", "a string", "a number"};
        refuse(fmt::format("is not {}", kinds[static_cast<size_t>(member->kind)]));
        return std::nullopt;
    }

    bool take(double number) {
        const std::optional<Place> place = find(Kind::number);
        if (place == Place::event_time) event_.time = number;
        if (place == Place::end_value) profile_.end_value = number;
        if (place == Place::weight && number < 0) return refuse("is negative");
        if (place == Place::weight) profile_.weights.push_back(number);
        if (place != Place::sample_frame && place != Place::event_frame) return place.has_value();

        if (number < 0 || number > INT32_MAX || number != std::floor(number))
            return refuse("is not the number of a frame");
        const auto frame = static_cast<profile::Index>(number);
        if (place == Place::event_frame) event_.frame = frame;
        if (place == Place::sample_frame)
            profile_.samples.back() = index_.find_or_add({profile_.samples.back(), frame});
        return is_within_limits();
    }

    bool is_within_limits() {
        const size_t most =
            std::max({result_.stacks.size(), result_.frames.size(), profile_.samples.size(), profile_.weights.size()});
        return most <= profile::most_stacks || refuse("is past the limit of 100 million frames, samples or stacks");
    }

    bool enter(Kind kind) {
        const std::optional<Place> place = find(kind);
        if (!place) return false;
        if (place == Place::elsewhere) return ++depth_elsewhere_ != 0;
        if (place == Place::frame) result_.frames.emplace_back();
        if (place == Place::sample) profile_.samples.push_back(profile::empty_stack);
        if (!is_within_limits()) return false;
        levels_.push_back({*place});
        return true;
    }

    bool leave() {
        if (depth_elsewhere_ != 0) return depth_elsewhere_-- != 0;
        const Place place = levels_.back().place;
        levels_.pop_back();
        if (place == Place::event) return end_event(std::exchange(event_, {}));
        return place != Place::profile || end_profile(std::exchange(profile_, {}));
    }

    bool end_event(const OpenEvent& event) {
        if (!event.frame || !event.time || (event.type != "O" && event.type != "C")) {
            return refuse(R"(needs a "frame", an "at", and a "type" of "O" or "C")");
        }
        profile_.advance_to(*event.time);
        if (event.type == "O") {
            profile_.stack = index_.find_or_add({profile_.stack, *event.frame});
            ++profile_.times_open[*event.frame];
            return true;
        }
        // Frames that close at one time can come in any order.
        for (bool is_open = profile_.times_open[*event.frame] != 0; is_open;) {
            const auto [parent, frame] = result_.stacks[profile_.stack];
            profile_.stack = parent;
            --profile_.times_open[frame];
            is_open = frame != *event.frame;
        }
        return true;
    }

    bool end_profile(OpenProfile ended) {
        static const std::map<std::string, long double> scales{{"none", 1},           {"bytes", 1},
                                                               {"nanoseconds", 1},    {"microseconds", 1e3},
                                                               {"milliseconds", 1e6}, {"seconds", 1e9}};
        if (!scales.contains(ended.unit)) return refuse("has a unit that speedscope does not know");
        const profile::Unit unit = ended.unit.ends_with("seconds") ? profile::Unit::nanoseconds
                                   : ended.unit == "bytes"         ? profile::Unit::bytes
                                                                   : profile::Unit::count;
        if (profile_count_++ != 0 && unit != result_.unit) {
            return refuse(fmt::format("cannot be added to those before it: one has {}, and one {}",
                                      values_in(result_.unit), values_in(unit)));
        }
        if (ended.samples.size() != ended.weights.size()) {
            return refuse(fmt::format("has {} samples and {} weights", ended.samples.size(), ended.weights.size()));
        }
        if (ended.end_value) ended.advance_to(*ended.end_value);
        result_.unit = unit;
        result_.values.resize(result_.stacks.size());
        const long double scale = scales.at(ended.unit);
        for (const auto& [stack, value] : ended.values) result_.values[stack] += value * scale;
        for (size_t each = 0; each < ended.samples.size(); ++each)
            result_.values[ended.samples[each]] += ended.weights[each] * scale;
        return true;
    }

    SpeedscopeStacks result_;
    profile::StackIndex index_{result_.stacks};
    std::vector<Level> levels_{Level{}};
    size_t depth_elsewhere_ = 0;
    size_t profile_count_ = 0;
    OpenProfile profile_;
    OpenEvent event_;
    std::string problem_;
};

}  // namespace

Expected<SpeedscopeStacks> read_speedscope(std::istream& json) { return SpeedscopeReader().read(json); }

}  // namespace clrscope::formats
