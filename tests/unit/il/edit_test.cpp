// Seeded edits of seeded methods, judged by running the bytes from before and after.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "clrscope/il/wrap.h"
#include "interpreter.h"
#include "random_method.h"

namespace clrscope::il {
namespace {

using Numbers = std::vector<std::uint32_t>;

constexpr unsigned seeds = 150;
// The methods' own events are below it.
constexpr std::uint32_t probe = 0x10000;

struct Specimen {
    explicit Specimen(unsigned seed) : random(seed) {}

    Interpreter run() const { return Interpreter(encoded(body, true)->bytes); }
    Body::Position any_position() { return std::next(body.begin(), random.below(body.size())); }

    RandomMethod random;
    ByteList bytes = encoded(random.body, true)->bytes;
    Interpreter before{bytes};
    Body body = decode(bytes).value();
};

Numbers only(bool probes, Numbers events) {
    std::erase_if(events, [&](std::uint32_t event) { return (event >= probe) != probes; });
    return events;
}

void edit_harmlessly(Specimen& specimen) {
    Body& body = specimen.body;
    const auto at = specimen.any_position();
    const Label over = body.new_label();
    const Code harmless = specimen.random.below(2) == 0
                              ? nops(specimen.random.below(140))
                              : Code{op::br_s(over), event(probe), over, op::ldc_i4(1), op::pop()};
    switch (specimen.random.below(5)) {
        case 0: return body.insert_before(at, harmless);
        case 1: return body.replace(at, harmless + Code{Instruction(*at)});
        case 2: return body.prepend(harmless);
        case 3: return info_of(at->op).falls_through() ? body.insert_after(at, harmless) : void();
        default:
            // One that is not all that keeps two boundaries apart.
            if (at->op == Op::nop && at->labels.empty()) body.remove(at);
    }
}

TEST(Edits, ThatDoNothingChangeNoBehaviour) {
    int throwers = 0, widened = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Specimen specimen(seed);
        for (int edit = 0; edit < 12; ++edit) edit_harmlessly(specimen);
        const Interpreter after = specimen.run();
        ASSERT_EQ(after.events, specimen.before.events) << seed;
        ASSERT_EQ(after.result, specimen.before.result) << seed;
        throwers += after.result ? 0 : 1;
        const Body again = decode(encoded(specimen.body, true)->bytes).value();
        widened += again.positions_of(Op::leave).size() > specimen.body.positions_of(Op::leave).size() ? 1 : 0;
    }
    EXPECT_GT(throwers, 5);
    EXPECT_GT(widened, 20);
}

TEST(Edits, BeforeAnInstructionRunWheneverItDoesAndTakeItsOffset) {
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Specimen specimen(seed);
        for (const auto at : specimen.body.positions()) specimen.body.insert_before(at, {event(probe + *at->offset)});
        const Encoded edited = encoded(specimen.body, true).value();
        const Interpreter after(edited.bytes);

        Numbers announced = only(true, after.events);
        for (std::uint32_t& each : announced) each -= probe;
        ASSERT_EQ(announced, specimen.before.offsets) << seed;

        std::map<std::uint32_t, std::uint32_t> old_offsets;
        for (const auto [old_offset, new_offset] : edited.offsets) old_offsets[new_offset] = old_offset;
        Numbers mapped;
        for (std::size_t index = 0; index < after.offsets.size(); index += 2) {
            mapped.push_back(old_offsets.at(after.offsets[index]));
        }
        ASSERT_EQ(mapped, specimen.before.offsets) << seed;
    }
}

TEST(Edits, AfterAnInstructionRunOnlyWhenItDoes) {
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Specimen specimen(seed);
        Numbers nop_offsets;
        // One Code with a label of its own, inserted many times.
        const Label over = specimen.body.new_label();
        const Code code{op::br_s(over), event(probe + 1), over, event(probe)};
        for (const auto at : specimen.body.positions_of(Op::nop)) {
            nop_offsets.push_back(*at->offset);
            specimen.body.insert_after(at, code);
        }
        const auto nops_run = std::ranges::count_if(specimen.before.offsets, [&](std::uint32_t offset) {
            return std::ranges::binary_search(nop_offsets, offset);
        });
        ASSERT_EQ(only(true, specimen.run().events), Numbers(nops_run, probe)) << seed;
    }
}

TEST(Wrap, SeesOneEntryAndOneExit) {
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Specimen specimen(seed);
        Numbers expected = specimen.before.events;
        for (const std::uint32_t layer : {probe, probe + 3}) {
            wrap(specimen.body, {{event(layer)}, {event(layer + 1)}, {event(layer + 2)}}, Local{15}).check();
            expected.insert(expected.begin(), layer);
            expected.push_back(layer + (specimen.before.result ? 1 : 2));
        }
        const Interpreter after = specimen.run();
        ASSERT_EQ(after.events, expected) << seed;
        ASSERT_EQ(after.result, specimen.before.result) << seed;
    }
}

TEST(Wrap, LeavesAMethodThatGivesUpItsFrame) {
    for (const Code& code : {Code{op::tail(event(1)), op::ret()}, Code{op::jmp(MethodDefToken{0x06000001})}}) {
        Body body;
        body.append(code);
        const ByteList before = encoded(body)->bytes;
        EXPECT_EQ(wrap(body, {}, {}).error(), HResult::not_implemented);
        EXPECT_EQ(encoded(body)->bytes, before);
    }
}

TEST(Damage, GivesAnErrorOrABodyThatEncodesStably) {
    int refused = 0, accepted = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        Specimen specimen(seed);
        for (int round = 0; round < 12; ++round) {
            ByteList bytes = specimen.bytes;
            for (int count = round % 3; count >= 0; --count) {
                bytes[specimen.random.below(bytes.size())] = static_cast<std::uint8_t>(specimen.random.below(256));
            }
            const auto again = [](const ByteList& method) {
                return decode(method).and_then([](const Body& body) { return encoded(body, true); });
            };
            const Outcome<Encoded> once = again(bytes);
            ++(once ? accepted : refused);
            ASSERT_TRUE(once ? again(once->bytes)->bytes == once->bytes : !once.problem().what.empty()) << seed;
        }
        const ByteList cut(specimen.bytes.begin(),
                           specimen.bytes.begin() + specimen.random.below(specimen.bytes.size()));
        ASSERT_EQ(decode(cut).error(), HResult::bad_image_format) << seed;
    }
    EXPECT_GT(refused, 1000);
    EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace clrscope::il
