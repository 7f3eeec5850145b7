// Lays a checked body out, and writes its header, code and exception section.
#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "clrscope/il/codec.h"
#include "il/blocks.h"
#include "il/format.h"
#include "il/problem.h"
#include "il/stack_depth.h"

namespace clrscope::il {
namespace {

// Widening one branch can put the next out of reach, and so on. A longer chain than this gets long branches throughout.
constexpr int most_widening_rounds = 64;

Op long_form_of(Op branch) {
    constexpr int distance = static_cast<int>(Op::br) - static_cast<int>(Op::br_s);
    return branch == Op::leave_s ? Op::leave : static_cast<Op>(static_cast<int>(branch) + distance);
}

bool has_two_bytes(Op op) { return static_cast<unsigned>(op) > UINT8_MAX; }

size_t size_with_operand(Op op) { return (has_two_bytes(op) ? 2 : 1) + format::operand_size(info_of(op).operand); }

bool fits_in_bytes(uint64_t value, size_t size) { return value >> (8 * size) == 0; }

class Encoder {
public:
    Encoder(const Body& body, const Listing& listing) : body_(body), listing_(listing), offsets_(listing.size() + 1) {
        ops_.reserve(listing.size());
        for (const Line& line : body) ops_.push_back(line.op);
        place_lines();
        for (int round = 1; widen(round == most_widening_rounds); ++round) place_lines();
    }

    Encoded write(const std::vector<Region>& regions, uint16_t max_stack) && {
        Encoded encoded{.max_stack = max_stack};
        write_header(!regions.empty(), max_stack);
        for (uint32_t number = 0; number < listing_.size(); ++number) {
            write_line(number);
            const std::optional<uint32_t> old_offset = listing_[number].offset;
            if (old_offset && (encoded.offsets.empty() || encoded.offsets.back().old_offset < *old_offset)) {
                encoded.offsets.push_back({*old_offset, offsets_[number]});
            }
        }
        if (!regions.empty()) write_section(regions);
        encoded.bytes = std::move(bytes_);
        return encoded;
    }

private:
    void place_lines() {
        size_t offset = 0;
        for (uint32_t number = 0; number < listing_.size(); ++number) {
            const Line& line = listing_[number];
            for (const Prefix& prefix : line.prefixes) offset += size_with_operand(prefix.op);
            offset += size_with_operand(ops_[number]) + (line.op == Op::switch_ ? 4 * line.targets().size() : 0);
            if (offset > largest_code) throw too_much_code();
            offsets_[number + 1] = static_cast<uint32_t>(offset);
        }
    }

    uint32_t offset_of(Label label) const { return offsets_[listing_.number_of(label)]; }
    int64_t distance(uint32_t from, Label to) const { return int64_t{offset_of(to)} - offsets_[from + 1]; }

    // Says whether any branch changed.
    bool widen(bool all) {
        bool has_changed = false;
        for (uint32_t number = 0; number < listing_.size(); ++number) {
            if (info_of(ops_[number]).operand != OperandKind::short_target) continue;
            if (!all && std::in_range<int8_t>(distance(number, listing_[number].targets()[0]))) continue;
            ops_[number] = long_form_of(ops_[number]);
            has_changed = true;
        }
        return has_changed;
    }

    void put(uint64_t value, size_t size) {
        for (; size > 0; --size, value >>= 8) bytes_.push_back(static_cast<uint8_t>(value));
    }

    void put_instruction(Op op, uint64_t operand) {
        if (has_two_bytes(op)) put(format::two_byte_lead, 1);
        put(static_cast<uint64_t>(op), 1);
        put(operand, format::operand_size(info_of(op).operand));
    }

    void write_header(bool has_regions, uint16_t max_stack) {
        const uint32_t code_size = offsets_.back();
        const Token locals = body_.locals;
        // A tiny header has no flags, and this one also says whether localloc clears its memory.
        const bool needs_flags = body_.init_locals && std::ranges::find(ops_, Op::localloc) != ops_.end();
        if (code_size <= format::largest_tiny_code && max_stack <= format::tiny_max_stack && locals.is_nil() &&
            !has_regions && !needs_flags) {
            return put(code_size << 2 | format::tiny_header, 1);
        }
        put(format::fat_header | (has_regions ? format::more_sections : 0) |
                (body_.init_locals ? format::init_locals : 0) | format::fat_header_words << 12,
            2);
        put(max_stack, 2);
        put(code_size, 4);
        put(locals.is_nil() ? 0 : locals.value(), 4);
    }

    uint64_t operand_bits(uint32_t number) const {
        const Line& line = listing_[number];
        if (const auto* const value = std::get_if<int64_t>(&line.operand)) return static_cast<uint64_t>(*value);
        if (const auto* const value = std::get_if<float>(&line.operand)) return std::bit_cast<uint32_t>(*value);
        if (const auto* const value = std::get_if<double>(&line.operand)) return std::bit_cast<uint64_t>(*value);
        if (const auto* const to = std::get_if<Label>(&line.operand))
            return static_cast<uint64_t>(distance(number, *to));
        return line.op == Op::switch_ ? line.targets().size() : line.token().value();
    }

    void write_line(uint32_t number) {
        const Line& line = listing_[number];
        for (const Prefix& prefix : line.prefixes) put_instruction(prefix.op, prefix.operand);
        put_instruction(ops_[number], operand_bits(number));
        if (line.op != Op::switch_) return;
        for (const Label target : line.targets()) put(static_cast<uint64_t>(distance(number, target)), 4);
    }

    // The try block's offset and length, then the handler's.
    std::array<uint32_t, 4> extents_of(const Region& region) const {
        const uint32_t guarded = offset_of(region.try_begin);
        const uint32_t handler = offset_of(region.handler_begin);
        return {guarded, offset_of(region.try_end) - guarded, handler, offset_of(region.handler_end) - handler};
    }

    void write_section(const std::vector<Region>& regions) {
        const auto size_in = [&](const format::SectionLayout& layout) {
            return format::section_header_size + regions.size() * layout.clause_size();
        };
        const auto& narrow = format::small_layout;
        const bool is_small = fits_in_bytes(size_in(narrow), narrow.section_size) &&
                              std::ranges::all_of(regions, [&](const Region& region) {
                                  const auto extents = extents_of(region);
                                  return fits_in_bytes(extents[0] | extents[2], narrow.offset) &&
                                         fits_in_bytes(extents[1] | extents[3], narrow.length);
                              });
        const auto& layout = is_small ? narrow : format::fat_layout;

        put(0, (4 - bytes_.size() % 4) % 4);
        put(format::exception_section | (is_small ? 0 : format::fat_section), 1);
        put(size_in(layout), 3);
        for (const Region& region : regions) {
            put(static_cast<uint64_t>(region.kind), layout.offset);
            const auto extents = extents_of(region);
            for (size_t index = 0; index < extents.size(); ++index) {
                put(extents[index], index % 2 == 0 ? layout.offset : layout.length);
            }
            if (region.kind == RegionKind::filter) {
                put(offset_of(region.filter_begin), 4);
            } else {
                put(region.kind == RegionKind::typed_catch ? region.caught_type.value() : 0, 4);
            }
        }
    }

    const Body& body_;
    const Listing& listing_;
    std::vector<Op> ops_;
    std::vector<uint32_t> offsets_;  // of each line, and of the end
    std::vector<uint8_t> bytes_;
};

template <class FindMaxStack>
Outcome<Encoded> encode_with(const Body& body, FindMaxStack find_max_stack) {
    try {
        const Listing listing(body);
        const Blocks blocks(body.regions, listing);
        blocks.check_flow();
        const uint16_t max_stack = find_max_stack(listing);
        return Encoder(body, listing).write(blocks.ordered_regions(), max_stack);
    } catch (const Problem& problem) {
        return problem;
    }
}

}  // namespace

Outcome<Encoded> encode(const Body& body, const CallShapes& shapes) {
    return encode_with(body, [&](const Listing& listing) { return max_stack_of(listing, body.regions, shapes); });
}

Outcome<Encoded> encode(const Body& body, uint16_t max_stack) {
    return encode_with(body, [&](const Listing&) { return max_stack; });
}

}  // namespace clrscope::il
