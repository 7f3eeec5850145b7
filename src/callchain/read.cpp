// Reads the JSON of a call-chain profile.
#include "callchain/read.h"

#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/path.h"

namespace clrscope::callchain {
namespace {

constexpr size_t largest_profile = size_t{1} << 30;
constexpr const char* shape_cure = R"(A call-chain profile is {"CALLER": [["CALLEE", ...], [COUNT, ...]], ...}.)";

std::string excerpt(const std::string& text) {
    constexpr size_t longest = 300;
    return text.size() <= longest ? text : text.substr(0, longest) + "...";
}

// Events keep repeated keys, which a tree would lose. The first one out of place ends the parse, so depth costs
// nothing.
class ChainReader final : public nlohmann::json::json_sax_t {
public:
    explicit ChainReader(const std::string& path) : path_(path) {}

    Expected<Chains> take() { return failure_ ? fail(*failure_) : Expected<Chains>(std::move(chains_)); }

    bool start_object(size_t /*size*/) override { return place_ == Place::file ? go(Place::keys) : found("an object"); }
    bool end_object() override { return true; }

    bool key(std::string& name) override {
        caller_ = chains_.name(name);
        callees_.clear();
        counts_ = 0;
        return go(Place::value);
    }

    bool start_array(size_t /*size*/) override {
        switch (place_) {
            case Place::value: return go(Place::before_callees);
            case Place::before_callees: return go(Place::callees);
            case Place::before_counts: return go(Place::counts);
            default: return found("a list");
        }
    }

    bool end_array() override {
        switch (place_) {
            case Place::callees: return go(Place::before_counts);
            case Place::counts:
                if (counts_ == callees_.size()) return go(Place::after_counts);
                return refuse(
                    fmt::format("the lists differ in length: {} of callees and {} of counts", callees_.size(), counts_),
                    "Give one count for each callee.");
            case Place::after_counts: return go(Place::keys);
            default: return found("the end of the value");
        }
    }

    bool string(std::string& text) override {
        if (place_ != Place::callees) return found("the string \"" + excerpt(text) + '"');
        callees_.push_back(chains_.name(text));
        return true;
    }

    bool number_unsigned(uint64_t count) override {
        if (place_ != Place::counts) return found(std::to_string(count));
        const size_t index = counts_++;
        if (index >= callees_.size() || chains_.add(chains_.edge(*caller_, callees_[index]), count)) return true;
        return refuse("the counts of \"" + excerpt(chains_.names()[callees_[index]]) + "\" add up past 64 bits",
                      "Scale the counts down.");
    }

    bool number_integer(int64_t number) override { return found(std::to_string(number)); }
    bool number_float(double /*number*/, const std::string& text) override { return found(excerpt(text)); }
    bool boolean(bool value) override { return found(value ? "true" : "false"); }
    bool null() override { return found("null"); }
    bool binary(binary_t& /*bytes*/) override { return found("binary data"); }

    bool parse_error(size_t /*byte*/, const std::string& /*token*/, const nlohmann::json::exception& error) override {
        // "[json.exception.parse_error.101] parse error at line 1, column 2: ..."
        const std::string message = error.what();
        if (place_ == Place::keys) caller_.reset();
        return refuse(
            "broken JSON: " + excerpt(message.substr(message.find(' ') + 1)),
            std::string("Mend it there, or write one with: clrscope export FILE -o app.callchain.json\n") + shape_cure);
    }

private:
    enum class Place { file, keys, value, before_callees, callees, before_counts, counts, after_counts };

    bool go(Place place) {
        place_ = place;
        return true;
    }

    std::string expected() const {
        switch (place_) {
            case Place::value: return "a list of two lists";
            case Place::before_callees: return "the list of callees";
            case Place::callees: return fmt::format("a string as callee {}", callees_.size() + 1);
            case Place::before_counts: return "the list of counts";
            case Place::counts: return fmt::format("a whole number from 0 to 2^64 - 1 as count {}", counts_ + 1);
            case Place::after_counts: return "nothing after the list of counts";
            default: return "an object at the start of the file";
        }
    }

    bool found(const std::string& what) { return refuse("expected " + expected() + ", but found " + what, shape_cure); }

    bool refuse(const std::string& why, const std::string& cure) {
        const std::string key = caller_ ? ", key \"" + excerpt(chains_.names()[*caller_]) + '"' : "";
        failure_ = Failure{path_ + key + ": " + why, cure};
        return false;
    }

    const std::string& path_;
    Chains chains_;
    Place place_ = Place::file;
    std::optional<NameIndex> caller_;
    std::vector<NameIndex> callees_;
    size_t counts_ = 0;
    std::optional<Failure> failure_;
};

tl::unexpected<Failure> too_large(const std::string& path) {
    return fail(path + " is past the limit of 1 GB for a call-chain profile",
                "Check the path, or leave out its rarest callers.");
}

}  // namespace

Expected<Chains> parse_chains(std::string_view json, const std::string& path) {
    ChainReader reader(path);
    if (const size_t zero = json.find('\0'); zero != std::string_view::npos) {
        // The parser would take it for the end, and drop what follows.
        return fail(fmt::format("{} is not JSON text: byte {} is zero", path, zero + 1),
                    "Save it as UTF-8. If it is a recording, first run: clrscope export FILE -o app.callchain.json");
    }
    nlohmann::json::sax_parse(json, &reader);
    return reader.take();
}

Expected<Chains> read_chains(const std::string& path) {
    auto file = InputFile::open(path);
    if (!file) return fail(file.error());
    std::error_code has_no_size;  // as a pipe does
    if (const auto size = std::filesystem::file_size(path_of(path), has_no_size);
        !has_no_size && size > largest_profile) {
        return too_large(path);
    }
    std::string json;
    for (std::vector<uint8_t> block(size_t{1} << 20);;) {
        const auto count = file->read(block);
        if (!count) return fail(count.error());
        if (*count == 0) return parse_chains(json, path);
        if (json.size() + *count > largest_profile) return too_large(path);
        json += text_of(Bytes(block).first(*count));
    }
}

}  // namespace clrscope::callchain
