// A page's content as bytes that web/content.js reads.
#include "viewer/packing.h"

#include <zlib.h>

#include <algorithm>
#include <ranges>

namespace clrscope::viewer {
namespace {

class Packer {
public:
    const std::string& bytes() const { return bytes_; }

    void number(uint64_t value) {
        for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
        bytes_ += static_cast<char>(value);
    }

    void text(std::string_view value) {
        number(value.size());
        bytes_ += value;
    }

    void numbers(const std::vector<uint64_t>& values) {
        list(values, [&](uint64_t value) { number(value); });
    }

    void list(const auto& items, const auto& pack_item) {
        number(items.size());
        for (const auto& item : items) pack_item(item);
    }

private:
    std::string bytes_;
};

// Here and for cells, one field at a time and as differences, which compress far better.
void pack_stacks(const std::vector<profile::Stack>& stacks, Packer& out) {
    Index index = 0;
    out.list(stacks, [&](profile::Stack stack) { out.number(index++ - stack.parent); });
    out.list(stacks, [&](profile::Stack stack) { out.number(stack.frame); });
}

void pack_cells(const std::vector<Cell>& cells, Packer& out) {
    out.list(cells, [&](Cell cell) { out.number(cell.lane); });
    Cell previous;
    out.list(cells, [&](Cell cell) {
        out.number(cell.stack - (cell.lane == previous.lane ? previous.stack : 0));
        previous = cell;
    });
    out.list(cells, [&](Cell cell) { out.number(cell.step); });
}

void pack_source_lines(const Content& content, Packer& out) {
    out.list(content.files, [&](const std::string& file) { out.text(file); });
    for (const auto member : {&SourceLine::method, &SourceLine::file, &SourceLine::number})
        out.list(content.lines, [&](const SourceLine& line) { out.number(line.*member); });
    Index index = 0;
    out.list(content.sites, [&](const Site& site) { out.number(index++ - site.parent); });
    // The sign of a difference goes in its lowest bit.
    Index last = 0;
    out.list(content.sites, [&](const Site& site) {
        out.number(site.stack >= last ? uint64_t{site.stack - last} * 2 : uint64_t{last - site.stack} * 2 - 1);
        last = site.stack;
    });
    out.list(content.sites, [&](const Site& site) { out.number(site.line); });
}

// A strip is only drawn, so a small number for each bin will do.
constexpr double full_height = 127, most_heights = 16;

// The value that fills a bin: all of its time, or the busiest bin's if less. A part has the scale of its whole. Bytes
// and counts have no natural height, so the page chooses one from numbers that are finer.
double full_bin(const Content& content, profile::Metric metric) {
    using profile::Metric;
    const Metric whole = metric == Metric::kernel ? Metric::cpu : metric == Metric::blocked ? Metric::wall : metric;
    uint64_t busiest = 1;
    for (const Lane& lane : content.lanes) busiest = std::max(busiest, std::ranges::max(lane.strips.at(whole)));
    if (unit_of(metric) != profile::Unit::nanoseconds) return static_cast<double>(busiest) / most_heights;
    return std::min(static_cast<double>(busiest), static_cast<double>(content.timeline.bin_ms) * 1e6);
}

void pack_lanes(const Content& content, Packer& out) {
    out.list(content.lanes, [&](const Lane& lane) {
        out.text(lane.label);
        out.text(lane.process);
    });
    out.list(std::views::keys(content.lanes.front().strips), [&](profile::Metric metric) {
        const double full = full_bin(content, metric);
        const auto pack_height = [&](uint64_t value) {
            const double height = std::min(static_cast<double>(value) / full, most_heights) * full_height;
            out.number(value == 0 ? 0 : std::max<uint64_t>(static_cast<uint64_t>(height), 1));
        };
        out.text(name_of(metric));
        out.list(content.lanes, [&](const Lane& lane) { out.list(lane.strips.at(metric), pack_height); });
    });
}

void pack_activity(const Activity& activity, Packer& out) {
    out.numbers(
        {activity.all_recorded_ns, activity.first_live_bytes, activity.peak_live_bytes, activity.last_live_bytes});
    out.numbers(activity.paused_ns);
    out.numbers(activity.recorded_ns);
    out.numbers(activity.compiling_ns);
    out.numbers(activity.compiled_methods);
    out.numbers(activity.live_bytes);
    out.list(std::views::values(activity.pauses), [&](const Pause& pause) {
        const recording::CollectionRecord& collection = pause.collection;
        out.numbers({pause.start_ns, collection.pause_ns, collection.number, collection.generation,
                     collection.is_background, pause.others, pause.others_ns, pause.is_any_of_generation_2});
        out.text(collection.reason);
        out.text(pause.process);
    });
}

Expected<std::string> compressed(const std::string& bytes) {
    // The default level takes four times as long on a large profile, for a few percent.
    constexpr int level = 4;
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    const int status = compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                                 reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), level);
    if (status != Z_OK) return fail(std::string("cannot compress the page: ") + zError(status));
    packed.resize(size);
    return packed;
}

}  // namespace

Expected<std::string> pack(const Content& content) {
    Packer out;
    out.text(content.title);
    out.text(content.subtitle);
    out.list(content.findings, [&](const Finding& finding) {
        for (const std::string& text : {finding.title, finding.text, finding.command, finding.method}) out.text(text);
        out.text(name_of(finding.metric));
    });
    out.list(content.notes, [&](const std::string& note) { out.text(note); });
    out.list(content.methods, [&](const Method& method) { out.text(method.name); });
    out.list(content.methods, [&](const Method& method) { out.number(static_cast<uint64_t>(method.category)); });
    out.list(content.methods, [&](const Method& method) { out.number(method.is_inlined); });
    pack_stacks(content.stacks, out);
    Index stack = 0;
    out.list(content.charged, [&](Index end) { out.number(stack++ - end); });
    pack_source_lines(content, out);
    pack_lanes(content, out);
    const auto& [bin_ms, first_bin, bin_count, bins_per_step] = content.timeline;
    out.numbers({bin_ms, first_bin, bin_count, bins_per_step});
    pack_activity(content.activity, out);
    pack_cells(content.cells, out);
    out.list(content.columns, [&](const Column& column) {
        out.text(column.name);
        out.text(name_of(column.unit));
        out.numbers(column.values);
        out.number(column.is_charged);
    });
    out.text(content.first_column);
    out.text(content.compared_metric);
    out.list(content.differences, [&](const MethodDifference& difference) {
        out.numbers({difference.method, difference.before, difference.after, difference.is_noise});
    });
    return compressed(out.bytes());
}

}  // namespace clrscope::viewer
