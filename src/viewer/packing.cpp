// A page's content as bytes that web/content.js reads.
#include "viewer/packing.h"

#include <zlib.h>

#include <algorithm>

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

// A strip is only drawn, so a small number for each bin will do. Its full height is one core, or the busiest bin if
// less.
void pack_lanes(const Content& content, Packer& out) {
    constexpr double full_height = 127;
    uint64_t busiest = 1;
    for (const Lane& lane : content.lanes) {
        for (const uint64_t ns : lane.cpu_ns) busiest = std::max(busiest, ns);
    }
    const double full_ns = std::min(static_cast<double>(busiest), static_cast<double>(content.timeline.bin_ms) * 1e6);
    const auto pack_height = [&](uint64_t ns) {
        const auto height = static_cast<uint64_t>(std::min(static_cast<double>(ns) / full_ns, 16.0) * full_height);
        out.number(ns == 0 ? 0 : std::max<uint64_t>(height, 1));
    };
    out.list(content.lanes, [&](const Lane& lane) {
        out.text(lane.label);
        out.text(lane.process);
        out.list(lane.cpu_ns, pack_height);
        out.list(lane.kernel_ns, pack_height);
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
    out.list(content.notes, [&](const std::string& note) { out.text(note); });
    out.list(content.methods, [&](const Method& method) { out.text(method.name); });
    out.list(content.methods, [&](const Method& method) { out.number(static_cast<uint64_t>(method.category)); });
    pack_stacks(content.stacks, out);
    pack_lanes(content, out);
    const auto& [bin_ms, first_bin, bin_count, bins_per_step] = content.timeline;
    out.numbers({bin_ms, first_bin, bin_count, bins_per_step});
    pack_cells(content.cells, out);
    out.list(content.columns, [&](const Column& column) {
        out.text(column.name);
        out.text(name_of(column.unit));
        out.numbers(column.values);
    });
    out.text(content.first_column);
    out.number(content.is_difference);
    out.list(content.differences, [&](const MethodDifference& difference) {
        out.numbers({difference.method, difference.before, difference.after, difference.is_noise});
    });
    return compressed(out.bytes());
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < group.size() ? static_cast<uint8_t>(group[i]) : 0);
        for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

}  // namespace clrscope::viewer
