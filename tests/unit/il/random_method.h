// Makes seeded methods that return an int32, with loops, switches, throws and nested regions.
#pragma once

#include <random>

#include "bodies.h"

namespace clrscope::il {

class RandomMethod {
public:
    explicit RandomMethod(unsigned seed) : random_(seed) {
        block(0, {});
        add({op::ldloc_s(0), op::ret()});
    }

    std::uint32_t below(std::size_t limit) { return random_() % limit; }

    Body body;

private:
    struct Place {
        bool is_in_region = false;
        bool is_in_cleanup = false;
    };

    void add(const Code& code) { body.append(code); }
    Label here() { return body.label_at(body.end()); }

    void block(std::uint8_t depth, Place place) {
        for (std::uint32_t count = 1 + below(3); count > 0; --count) statement(depth + 1, place);
    }

    void statement(std::uint8_t depth, Place place) {
        const Label start = here(), end = body.new_label();
        switch (below(depth > 3 ? 3 : 9)) {
            case 0: add({event(++events_), op::nop()}); break;
            case 1: add({op::ldloc_s(0), op::ldc_i4(static_cast<int>(below(9))), op::add(), op::stloc_s(0)}); break;
            case 2:
                add({op::ldc_i4(below(4) == 0 ? 1 : 0), op::brfalse_s(end), op::ldloc_s(0)});
                add({place.is_in_cleanup ? op::pop() : place.is_in_region || below(2) == 0 ? op::throw_() : op::ret()});
                break;
            case 3:  // twice round, with no code before the loop, which may be the method's first
                block(depth, place);
                add({op::ldloc_s(depth), op::ldc_i4(1), op::add(), op::stloc_s(depth)});
                add({op::ldloc_s(depth), op::ldc_i4(-2), op::add(), op::brtrue_s(start), op::ldc_i4(0),
                     op::stloc_s(depth)});
                break;
            case 4: choice(depth, place, end); break;
            default: region(depth, place, end);
        }
        add({end, op::nop()});
    }

    void choice(std::uint8_t depth, Place place, Label end) {
        const std::vector cases{body.new_label(), body.new_label()};
        add({op::ldc_i4(static_cast<int>(below(3))), op::switch_(cases)});
        for (const Label each : cases) {
            add({op::br_s(end), each});
            block(depth, place);
        }
    }

    void region(std::uint8_t depth, Place place, Label end) {
        constexpr std::array kinds{RegionKind::typed_catch, RegionKind::finally, RegionKind::fault};
        const RegionKind kind = kinds[below(3)];
        const bool is_catch = kind == RegionKind::typed_catch;
        // A loop around it must not go back to where a handler begins, nor leave this block for its own start.
        add({op::nop()});
        const Label guarded = here();
        add({op::nop()});
        block(depth, {true, place.is_in_cleanup});
        add({op::leave_s(end)});
        const Label handler = here();
        add({is_catch ? op::pop() : op::nop()});
        block(depth, {true, place.is_in_cleanup || !is_catch});
        add({is_catch ? op::leave_s(end) : op::endfinally()});
        const Region made{kind, guarded, handler, handler, here(), {}, is_catch ? Token(0x01000001) : Token()};
        body.regions.insert(body.regions.begin() + below(body.regions.size() + 1), made);
    }

    std::mt19937 random_;
    std::uint32_t events_ = 0;
};

}  // namespace clrscope::il
