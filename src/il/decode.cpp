// Reads a method's untrusted bytes into a Body.
#include <bit>

#include "clrscope/il/codec.h"
#include "il/format.h"
#include "il/problem.h"
#include "metadata/cursor.h"

namespace clrscope::il {
namespace {

Problem malformed(std::string what, std::optional<uint32_t> offset = {}) {
    return {HResult::bad_image_format, std::move(what), offset};
}

}  // namespace

class detail::Decoder {
public:
    explicit Decoder(Blob method) : method_(method), cursor_(method) {}

    Body run() {
        const bool has_section = read_header();
        read_code();
        if (has_section) read_section();
        return std::move(body_);
    }

private:
    // Says whether a section follows the code.
    bool read_header() {
        unsigned flags = cursor_.u8();
        uint32_t code_size = flags >> 2;
        const bool is_fat = (flags & format::header_kind_mask) == format::fat_header;
        if (is_fat) {
            const unsigned words = cursor_.u8() >> 4;
            cursor_.skip(2);
            code_size = cursor_.u32();
            const Token locals(cursor_.u32());
            if (cursor_.failed()) throw malformed("the header is cut short");
            if (words < format::fat_header_words) throw malformed("the header gives its own size as under 12 bytes");
            if (!locals.is_nil() && !locals.as<SignatureToken>()) throw malformed("the locals' token is no signature");
            cursor_.skip(uint64_t{words - format::fat_header_words} * 4);
            if (!locals.is_nil()) body_.locals = SignatureToken{locals.value()};
            body_.init_locals = (flags & format::init_locals) != 0;
        } else if ((flags & format::header_kind_mask) != format::tiny_header) {
            throw malformed("the header is neither tiny nor fat");
        }
        if (code_size > largest_code) throw too_much_code();
        code_ = cursor_.take(code_size);
        if (cursor_.failed()) throw malformed("the code is shorter than its header says");
        if (code_.empty()) throw malformed("there is no code");
        return is_fat && (flags & format::more_sections) != 0;
    }

    // Until every line is read, a target holds its offset in place of a label.
    void read_code() {
        lines_at_.assign(code_.size() + 1, std::nullopt);
        for (metadata::Cursor code(code_); !code.rest().empty();) {
            const auto at = body_.lines_.emplace(body_.end());
            at->offset = offset_of(code);
            lines_at_[*at->offset] = at;
            read_line(code, *at);
        }
        for (Line& line : body_.lines_) {
            const auto resolve = [&](Label& target) {
                target = label_for(static_cast<uint32_t>(target));
                if (target == Label{}) throw malformed("a branch leads to no instruction's start", line.offset);
            };
            if (auto* const one = std::get_if<Label>(&line.operand)) resolve(*one);
            if (auto* const many = std::get_if<std::vector<Label>>(&line.operand)) {
                for (Label& target : *many) resolve(target);
            }
        }
        // Regions may end there, but nothing may branch there.
        lines_at_.back() = body_.end();
    }

    uint32_t offset_of(const metadata::Cursor& code) const {
        return static_cast<uint32_t>(code_.size() - code.rest().size());
    }

    void read_line(metadata::Cursor& code, Line& line) const {
        for (;;) {
            const uint32_t offset = offset_of(code);
            const unsigned first = code.u8();
            line.op = static_cast<Op>(first == format::two_byte_lead ? first << 8 | code.u8() : first);
            const OpInfo& info = info_of(line.op);
            if (info.name.empty()) throw malformed(to_string(Instruction{line.op}) + " is no opcode", offset);
            line.operand = read_operand(code, info.operand);
            if (code.failed()) throw malformed("the code ends inside an instruction", line.offset);
            if (info.operand >= OperandKind::method && !accepts(info.operand, line.token().kind())) {
                throw problem_at(line, "has the wrong kind of token", HResult::bad_image_format);
            }
            if (info.flow != Flow::prefix) return;
            const auto* const number = std::get_if<int64_t>(&line.operand);
            line.prefixes.push_back({line.op, number ? static_cast<uint32_t>(*number) : line.token().value()});
        }
    }

    Operand read_operand(metadata::Cursor& code, OperandKind kind) const {
        const uint64_t bits = code.number(format::operand_size(kind));
        const auto word = static_cast<uint32_t>(bits);
        switch (kind) {
            case OperandKind::none: return {};
            case OperandKind::int8: return int64_t{static_cast<int8_t>(bits)};
            case OperandKind::int32: return int64_t{static_cast<int32_t>(bits)};
            case OperandKind::uint8:
            case OperandKind::uint16:
            case OperandKind::int64: return static_cast<int64_t>(bits);
            case OperandKind::float32: return std::bit_cast<float>(word);
            case OperandKind::float64: return std::bit_cast<double>(bits);
            case OperandKind::short_target: return Label{offset_of(code) + static_cast<int8_t>(bits)};
            case OperandKind::target: return Label{offset_of(code) + word};
            case OperandKind::targets: {
                std::vector<Label> targets;
                for (metadata::Cursor table(code.take(bits * 4)); !table.rest().empty();) {
                    targets.push_back(Label{offset_of(code) + table.u32()});
                }
                return targets;
            }
            default: return Token(word);
        }
    }

    Label label_for(uint64_t offset) {
        return offset < lines_at_.size() && lines_at_[offset] ? body_.label_at(*lines_at_[offset]) : Label{};
    }

    void read_section() {
        const size_t position = method_.size() - cursor_.rest().size();
        cursor_.skip((4 - position % 4) % 4);
        metadata::Cursor header(cursor_.take(format::section_header_size));
        const unsigned kind = header.u8();
        if (header.failed()) throw malformed("the exception section is missing");
        if ((kind & ~format::fat_section) != format::exception_section) {
            throw malformed("the code is followed by something other than one exception section");
        }
        const auto& layout = (kind & format::fat_section) != 0 ? format::fat_layout : format::small_layout;
        // Some compilers leave the section's header out of its size, so the runtime only divides.
        const size_t count = header.number(layout.section_size) / layout.clause_size();
        if (count > format::most_regions) throw too_many_regions();
        if (count * layout.clause_size() > cursor_.rest().size()) throw malformed("the exception section is cut short");
        while (body_.regions.size() < count) body_.regions.push_back(read_region(layout));
    }

    Region read_region(const format::SectionLayout& layout) {
        const auto name = [&] { return "region " + std::to_string(body_.regions.size()); };
        const auto boundary = [&](uint64_t offset) {
            const Label label = label_for(offset);
            if (label != Label{}) return label;
            throw malformed(name() + " has a boundary at no instruction's start", static_cast<uint32_t>(offset));
        };
        const auto read_block = [&](Label& begin, Label& end) {
            const uint64_t offset = cursor_.number(layout.offset);
            begin = boundary(offset);
            end = boundary(offset + cursor_.number(layout.length));
        };

        const uint64_t kind = cursor_.number(layout.offset);
        if (kind > 4 || kind == 3) throw malformed(name() + " is of an unknown kind");
        Region region{static_cast<RegionKind>(kind)};
        read_block(region.try_begin, region.try_end);
        read_block(region.handler_begin, region.handler_end);
        const uint32_t last = cursor_.u32();
        if (region.kind == RegionKind::filter) region.filter_begin = boundary(last);
        if (region.kind == RegionKind::typed_catch) region.caught_type = Token(last);
        return region;
    }

    Blob method_;
    metadata::Cursor cursor_;
    Blob code_;
    std::vector<std::optional<Body::Position>> lines_at_;
    Body body_;
};

Outcome<Body> decode(Blob method) {
    try {
        return detail::Decoder(method).run();
    } catch (const Problem& problem) {
        return problem;
    }
}

}  // namespace clrscope::il
