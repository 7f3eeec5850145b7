// Folded stacks: `root;...;leaf VALUE` a line.
#include "formats/folded.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "analysis/call_tree.h"
#include "formats/spelled_names.h"
#include "profile/stack_index.h"

namespace clrscope::formats {
namespace {

using profile::FrameKind;
using profile::Index;

constexpr size_t longest_folded_line = size_t{64} << 20;
constexpr std::string_view blanks = " \t\r";
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string folded_name(const std::string& name) {
    std::string text(trimmed(on_one_line(name)));
    std::ranges::replace(text, ';', ':');
    return text.empty() ? profile::Function::bracketed(FrameKind::unknown).name : text;
}

class FoldedImport {
public:
    FoldedImport(profile::Profile& profile, const std::string& path)
        : profile_(profile), path_(path), stacks_(profile.stacks) {}

    // Lines may straddle the pieces of `text`.
    Expected<> add_text(std::string_view text) {
        if (text.find('\0') != std::string_view::npos) {
            return fail(path_ + " is neither a clrscope recording nor text in UTF-8",
                        "Give a .clrscope file. If it is folded stacks or JSON in UTF-16 or compressed, save it as "
                        "UTF-8 text.");
        }
        for (const char byte : text) {
            const bool ends_crlf = std::exchange(after_return_, byte == '\r') && byte == '\n';
            if (byte != '\n' && byte != '\r') {
                line_ += byte;
            } else if (!ends_crlf) {
                if (auto added = end_line(); !added) return added;
            }
        }
        if (line_.size() > longest_folded_line) return bad_line("it is longer than the limit of 64 MB");
        return {};
    }

    Expected<> end_line() {
        std::string_view line = line_;
        // Files that were joined with `cat` have a mark at the start of each part.
        if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
        line = trimmed(line);
        const bool is_comment = line == "#" || line.starts_with("# ");
        auto added = line.empty() || is_comment ? Expected<>() : add_stack(line);
        line_.clear();
        ++line_number_;
        return added;
    }

private:
    tl::unexpected<Failure> bad_line(const std::string& why) const {
        return fail(fmt::format("{}, line {}: {}", path_, line_number_, why),
                    "Give a .clrscope recording, or folded stacks: `root;caller;leaf 12` on each line.");
    }

    Expected<> add_stack(std::string_view line) {
        const size_t gap = line.find_last_of(blanks);
        if (gap == std::string_view::npos) return bad_line("a stack, a space and a count were expected");
        const std::string_view digits = line.substr(gap + 1);
        const char* const last = std::to_address(digits.end());
        uint64_t count = 0;
        const auto [end, error] = std::from_chars(std::to_address(digits.begin()), last, count);
        if (error != std::errc{} || end != last) {
            return bad_line(fmt::format("the count '{}' is not a whole number from 0 to 2^63", digits.substr(0, 40)));
        }
        Index stack = profile::empty_stack;
        for (std::string_view names = line.substr(0, gap); !names.empty();) {
            const size_t end_of_name = std::min(names.find(';'), names.size());
            stack = stacks_.find_or_add({stack, frame_named(trimmed(names.substr(0, end_of_name)))});
            names.remove_prefix(std::min(end_of_name + 1, names.size()));
        }
        if (profile_.stacks.size() > profile::most_stacks || !profile_.add_counted_sample({.stack = stack}, count)) {
            return fail(profile::past_limits(fmt::format("{}, line {},", path_, line_number_)));
        }
        return {};
    }

    Index frame_named(std::string_view name) {
        name_ = name;
        const auto [entry, is_new] = frames_.try_emplace(name_, profile_.frames.size());
        if (is_new) {
            profile_.frames.push_back({static_cast<Index>(profile_.functions.size())});
            profile_.functions.push_back(function_spelled(name_));
        }
        return entry->second;
    }

    profile::Profile& profile_;
    const std::string& path_;
    profile::StackIndex stacks_;
    std::unordered_map<std::string, Index> frames_;
    std::string name_;  // reused, to look a name up without an allocation
    std::string line_;
    size_t line_number_ = 1;
    bool after_return_ = false;
};

}  // namespace

Expected<> write_folded(const profile::Profile& profile, profile::Metric metric, LineWriter output) {
    const analysis::CallTree tree = analysis::call_tree(profile, metric);
    std::vector<std::string> names;
    names.reserve(tree.entries.size());
    for (const analysis::Entry& entry : tree.entries) names.push_back(folded_name(entry.name));

    std::string line;
    std::vector<size_t> length_at_depth{0};
    for (const analysis::Node& node : tree.nodes) {
        length_at_depth.resize(node.depth + 1);
        line.resize(length_at_depth.back());
        line.append(node.depth == 0 ? "" : ";").append(names[node.entry]);
        length_at_depth.push_back(line.size());
        if (node.self != 0) output.write_line(line.append(" ").append(std::to_string(node.self)));
    }
    return output.finish();
}

Expected<> add_folded(profile::Profile& profile, const std::string& path, std::string_view start, InputFile& file) {
    FoldedImport import(profile, path);
    std::vector<uint8_t> block(size_t{64} << 10);
    for (std::string_view text = start; !text.empty();) {
        if (auto added = import.add_text(text); !added) return added;
        const auto count = file.read(block);
        if (!count) return fail(count.error());
        text = text_of(Bytes(block).first(*count));
    }
    profile.sources.push_back({.path = path, .metrics = {profile::Metric::samples}});
    return import.end_line();
}

}  // namespace clrscope::formats
