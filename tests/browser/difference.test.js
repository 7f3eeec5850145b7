// The differential flame graph, for stacks that are written out here.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { useBrowser } from "./browser.js";
import { clrscope, saved, scratchPath } from "./tool.js";

const before = saved(".folded", "Main;Gone 30\nMain;Shrinks 48\nMain;Grows 10\nMain;Wobbles 20\n");
const after = saved(".folded", "Main;Grows 55\nMain;Wobbles 22\nMain;Shrinks 20\nMain;New 3\n");
const difference = scratchPath(".html");
clrscope("diff", before, after, "--ignore", "<A>", "-o", difference);

async function hueAt(reader, share, row) {
    const [red, , blue] = await reader.colourAt(share, row);
    return red > blue + 40 ? "red" : blue > red + 40 ? "blue" : "grey";
}

describe("a page of differences", () => {
    const reading = useBrowser();

    it(
        "colours slower red, faster blue and noise grey",
        reading(async (reader) => {
            await reader.open(difference);
            for (const [share, name, hue] of [
                [0.54, "Grows", "red"],
                [0.56, "Wobbles", "grey"],
                [0.8, "Shrinks", "blue"],
                [0.99, "New", "grey"],
            ]) {
                assert.deepEqual([await reader.nameAt(share, 2), await hueAt(reader, share, 2)], [name, hue]);
            }
            assert.equal((await reader.boxAt(0.1, 2)).Self, "10 → 55 (+45)");
            assert.equal((await reader.boxAt(0.6, 2)).Verdict, "within noise");
            assert.equal(await hueAt(reader, 0.5, 1), "grey");
        }),
    );

    it(
        "shows what vanished, with the widths of before",
        reading(async (reader, page) => {
            await reader.open(difference);
            await page.selectOption("#metric", "before");
            assert.equal((await reader.boxAt(0.5, 2)).Self, "30 → 0 (−30)");
            assert.deepEqual([await hueAt(reader, 0.5, 2), await hueAt(reader, 0.95, 2)], ["blue", "red"]);
        }),
    );

    it(
        "gives callers the colour of their leaf when inverted",
        reading(async (reader) => {
            await reader.open(difference, "#inverted=1");
            assert.deepEqual(await reader.boxAt(0.1, 2), { name: "Main", "Self, by this path": "10 → 55 (+45)" });
            assert.deepEqual([await hueAt(reader, 0.1, 2), await hueAt(reader, 0.6, 2)], ["red", "grey"]);
        }),
    );

    it(
        "shows the notes that it is given",
        reading(async (reader) => {
            await reader.open(difference);
            assert.match(await reader.text("#notes"), /^OLD: --ignore '<A>' matches no/);
        }),
    );

    it(
        "lists the largest changes first, and noise last",
        reading(async (reader) => {
            await reader.open(difference);
            assert.deepEqual(await reader.methods(), [
                ["Grows", 10, 55, 45],
                ["Gone", 30, 0, -30],
                ["Shrinks", 48, 20, -28],
                ["New", 0, 3, 3],
                ["Wobbles", 20, 22, 2],
            ]);
        }),
    );
});
