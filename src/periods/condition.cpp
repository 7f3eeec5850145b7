// The conditions of --when, such as `cpu>80`, and the periods that they keep.
#include "periods/condition.h"

#include <algorithm>
#include <array>
#include <utility>

#include "periods/size.h"

namespace clrscope::periods {
namespace {

using recording::Events;

enum class Measure : uint8_t { percent_of_time, count_a_second, bytes_a_second, bytes };

struct Quantity {
    std::string_view name;
    uint64_t Totals::* total;
    Measure measure;
    Events needs;  // an event of the same name
    const char* example;
};

constexpr std::array quantities{
    Quantity{"cpu", &Totals::cpu_ns, Measure::percent_of_time, Events::none, "a percentage of one processor: 'cpu>80'"},
    Quantity{"gc", &Totals::pause_ns, Measure::percent_of_time, Events::none, "a percentage of the time: 'gc>10'"},
    Quantity{"lock", &Totals::lock_ns, Measure::percent_of_time, Events::lock, "a percentage of the time: 'lock>50'"},
    Quantity{"exception", &Totals::exceptions, Measure::count_a_second, Events::exception,
             "a number a second: 'exception>100'"},
    Quantity{"alloc", &Totals::allocated_bytes, Measure::bytes_a_second, Events::alloc,
             "a size a second: 'alloc>200MB'"},
    Quantity{"heap", &Totals::live_bytes, Measure::bytes, Events::heap, "a size: 'heap>2GB'"}};

constexpr const char* form_of_a_condition =
    "Write cpu, gc, lock, exception, alloc or heap, then > or <, then a number, all in quotes: --when 'cpu>80'. "
    "Repeat --when to keep a period for any of several.";

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::optional<double> limit_in(std::string_view text, Measure measure) {
    if (measure == Measure::percent_of_time) {
        constexpr double ns_in_a_percent_of_a_second = 1e7;
        const auto percent = parse_number(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
        return percent ? std::optional(*percent * ns_in_a_percent_of_a_second) : std::nullopt;
    }
    if (measure != Measure::bytes && text.ends_with("/s")) text.remove_suffix(2);
    return measure == Measure::count_a_second ? parse_number(text) : parse_size(text);
}

}  // namespace

Expected<Condition> Condition::parse(const std::string& text, Events recorded) {
    const auto refuse = [&](const std::string& why, std::string cure) {
        return fail_usage("--when '" + text + "' " + why, std::move(cure));
    };
    const size_t sign = text.find_first_of("<>");
    if (sign == std::string::npos) return refuse("has no > or <", form_of_a_condition);
    const std::string name(without_spaces(std::string_view(text).substr(0, sign)));
    const auto* const quantity =
        std::ranges::find(quantities, name == "exceptions" ? "exception" : name, &Quantity::name);
    if (quantity == quantities.end()) return refuse("names nothing that is measured", form_of_a_condition);

    Condition condition;
    condition.total_ = quantity->total;
    condition.is_rate_ = quantity->measure != Measure::bytes;
    condition.is_above_ = text[sign] == '>';
    condition.admits_limit_ = text[sign + 1] == '=';
    const auto limit = limit_in(without_spaces(std::string_view(text).substr(sign + (condition.admits_limit_ ? 2 : 1))),
                                quantity->measure);
    if (!limit) return refuse("does not end in one limit", std::string("Give ") + quantity->example + ".");
    condition.limit_ = *limit;
    if (quantity->needs != Events::none && !has_any(recorded, quantity->needs))
        return refuse("asks about an event that is not recorded", "Add " + std::string(quantity->name) + " to -e.");
    return condition;
}

bool Condition::holds_in(const Period& period) const {
    double value = 0;
    uint64_t length_ns = 1;
    for (const Part& part : period) {
        value += static_cast<double>(part.totals.*total_);
        length_ns = std::max(length_ns, part.start_unix_ns - period.front().start_unix_ns + part.duration_ns);
    }
    if (is_rate_) value = value * 1e9 / static_cast<double>(length_ns);
    return value == limit_ ? admits_limit_ : (value > limit_) == is_above_;
}

std::vector<Period> Sieve::pass(Period period) {
    std::vector<Period> kept;
    const auto holds = [&](const Condition& condition) { return condition.holds_in(period); };
    if (!conditions_.empty() && std::ranges::none_of(conditions_, holds)) {
        before_ = std::move(period);
        return kept;
    }
    if (auto before = std::exchange(before_, std::nullopt)) kept.push_back(std::move(*before));
    kept.push_back(std::move(period));
    return kept;
}

}  // namespace clrscope::periods
