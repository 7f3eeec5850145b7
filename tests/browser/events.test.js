// The page for a recording with every event, against what the program said of itself and against `clrscope report`.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { useBrowser } from "./browser.js";
import { clrscope, dotnet, exported, program, report, saved, scratchPath } from "./tool.js";

const recording = scratchPath(".clrscope");
const output = clrscope(
    "record",
    "-e",
    "all",
    "-o",
    recording,
    "--",
    dotnet,
    program("Symptoms/Symptoms.dll"),
    "Mixture",
);
const truth = JSON.parse(output.slice(output.indexOf("{"))).result;
const eventsPage = exported(recording);
const keptEvents = fileURLToPath(new URL("../recordings/format-1-events.clrscope", import.meta.url));
const method = (name) => `Symptoms.Mixture.${name}`;
const fragment = (view) => `#${new URLSearchParams(view)}`;

// The tooltips along one row of the timeline.
async function tooltipsOfRow(reader, label) {
    const { y } = await reader.page.locator("#strips-labels div", { hasText: label }).boundingBox();
    return reader.page.$eval(
        "#strips-area",
        (area, clientY) => {
            const found = new Set();
            const tooltip = document.getElementById("tooltip");
            const { left, right } = area.getBoundingClientRect();
            for (let clientX = left; clientX < right; clientX += 5) {
                area.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
                if (!tooltip.hidden)
                    found.add([...tooltip.querySelectorAll("dd")].map((each) => each.textContent).join("|"));
            }
            return [...found];
        },
        y + 10,
    );
}

describe("a page of events", () => {
    const reading = useBrowser();

    it(
        "has each metric in its unit, with the threads that have any of it",
        reading(async (reader, page) => {
            await reader.open(eventsPage, "#panes=flame");
            for (const [metric, words] of Object.entries({
                wall: / s of threads' real time$/,
                blocked: / s blocked$/,
                lock: / s of waiting for locks$/,
                alloc: / MB allocated$/,
                heap: / MB still alive$/,
                exception: /^\d+ exceptions$/,
            })) {
                await page.selectOption("#metric", metric);
                const { total, threads } = report(recording, "--by", metric, "--threads");
                assert.equal(await reader.value("#total"), total);
                assert.match(await reader.text("#total"), words);
                assert.deepEqual(
                    await page.locator("#strips-labels button:not(.all)").allTextContents(),
                    threads.filter((each) => each.total > 0).map(({ name, id }) => `${name || "thread"} (${id})`),
                );
            }
        }),
    );

    it(
        "lists first the method that asked, and keeps types under Managed only",
        reading(async (reader) => {
            await reader.open(eventsPage, "#metric=exception&managed=1&panes=flame");
            const rows = await reader.methods();
            assert.deepEqual(rows[0], [method("Swallow()"), truth.thrown, 0, truth.thrown]);
            assert.deepEqual(rows.find(([name]) => name === "[System.TimeoutException]").slice(1), [
                0,
                truth.thrown,
                truth.thrown,
            ]);
            await reader.open(eventsPage, "#metric=lock&managed=1&panes=flame");
            const [name, charged] = (await reader.methods())[0];
            const sites = report(recording, "--by", "lock").sites.filter((site) => site.name === name);
            assert.deepEqual([name, charged], [method("Queue()"), sites.reduce((sum, site) => sum + site.value, 0)]);
        }),
    );

    it(
        "has a method's lines, and counts recursion once",
        reading(async (reader) => {
            await reader.open(eventsPage, fragment({ method: method("Recurse(int)") }));
            const rows = await reader.rows("#lines");
            const expected = report(recording, "--lines", method("Recurse")).lines.filter(({ line }) => line !== null);
            assert.deepEqual(
                rows.toSorted(),
                expected.map(({ line, total, self }) => [`Mixture.cs:${line}`, total, self]).sort(),
            );
            assert.deepEqual(
                rows
                    .slice(0, 2)
                    .map(([place]) => place)
                    .sort(),
                [truth.lines.recurse, truth.lines.compute].map((line) => `Mixture.cs:${line}`),
            );

            await reader.open(eventsPage, fragment({ metric: "exception", method: method("Swallow()") }));
            assert.deepEqual(await reader.rows("#lines"), [
                [`Mixture.cs:${truth.lines.throw}`, truth.thrown, truth.thrown],
            ]);
            await reader.press("i");
            assert.equal((await reader.boxAt(0.1, 1)).Type, "thrown");
            assert.equal(
                (await reader.boxAt(0.1, 2))["Hottest line"],
                `Mixture.cs:${truth.lines.throw} (100.0% of the method)`,
            );
            // The first twentieth of the time is before the throws.
            await reader.press("s", "ArrowRight");
            assert.equal(await reader.page.locator("#lines").count(), 0);
        }),
    );

    it(
        "shows the GC's pauses, the JIT and the heap's growth",
        reading(async (reader) => {
            await reader.open(eventsPage);
            const pauses = await tooltipsOfRow(reader, "GC pauses");
            assert.ok(
                pauses.some((facts) => /^2\|induced\|[\d.]+ [mµ]?s\|/.test(facts)),
                pauses.join("\n"),
            );
            assert.ok((await tooltipsOfRow(reader, "JIT")).length > 0);
            const heap = await tooltipsOfRow(reader, "Live heap");
            assert.ok(!heap[0].split("|")[0].endsWith("MB"), heap[0]);
            assert.ok(Math.abs((parseFloat(heap.at(-1)) * 2 ** 20) / truth.kept - 1) < 0.1, heap.at(-1));
        }),
    );

    it(
        "has the report's share of pauses for two processes, and the heap's growth from the page's first moment",
        reading(async (reader, page) => {
            const figureOf = (label) => page.locator("#strips-labels div", { hasText: label }).textContent();
            await reader.open(exported(keptEvents, keptEvents));
            const [share] = clrscope("report", keptEvents).match(/(?<=^GC: .*)[\d.]+%/m);
            assert.ok((await figureOf("GC pauses")).endsWith(`, ${share}`), share);

            const range = fragment({ from: 5000, to: 5200 });
            await reader.open(exported(keptEvents), range);
            const growth = await figureOf("Live heap");
            assert.match(growth, /\+\d+ MB$/);
            await reader.open(exported(keptEvents, "--from", "5s"), range);
            assert.equal(await figureOf("Live heap"), growth);
        }),
    );

    it(
        "opens with the report's findings, each of which leads to its method",
        reading(async (reader, page) => {
            await reader.open(eventsPage);
            const { findings } = report(recording);
            assert.deepEqual(
                await page.locator("#findings summary").allTextContents(),
                findings.map(({ text }) => text),
            );
            await page.getByRole("button", { name: findings.find(({ kind }) => kind === "lock").title }).click();
            assert.equal(await page.inputValue("#metric"), "lock");
            assert.equal(await reader.text("#neighbours h2"), method("Queue()"));
            await reader.press("f", "Enter");
            const { name, "Hottest line": line } = await reader.tooltip();
            assert.deepEqual([name, line.replace(/:\d+/, "")], [method("Queue()"), "Mixture.cs (100.0% of this)"]);
        }),
    );

    it(
        "stripes inlined frames, and gives types a colour",
        reading(async (reader, page) => {
            await reader.open(
                exported(saved(".folded", "A.Main();A.Add() [inlined];[A.Order] 3\nA.Main();A.Add() 1\n")),
            );
            const coloursIn = async (from, row) => {
                const colours = new Set();
                for (let step = 0; step < 8; step++)
                    colours.add(String(await reader.colourAt(from + step / 1200, row)));
                return [...colours];
            };
            const [inlined, called, type] = [await coloursIn(0.5, 2), await coloursIn(0.9, 2), await coloursIn(0.5, 3)];
            assert.deepEqual([inlined.length, called.length, type.length], [2, 1, 1]);
            assert.ok(![...inlined, ...called].includes(type[0]));
            assert.equal((await reader.boxAt(0.5, 2)).Code, "Own code, inlined into its caller");
            assert.deepEqual((await page.locator("#legend li").allTextContents()).slice(-2), ["Inlined75.0%", "Type"]);
        }),
    );

    it(
        "colours a difference in bytes by the method that allocates",
        reading(async (reader) => {
            const path = scratchPath(".html");
            const [before, after] = [10, 30].map((megabytes) => {
                const shared = { frames: ["A.Main()", "A.Add()", "[A.Order]"].map((name) => ({ name })) };
                const profiles = [{ unit: "bytes", samples: [[0, 1, 2]], weights: [megabytes << 20] }];
                return saved(".speedscope.json", JSON.stringify({ shared, profiles }));
            });
            clrscope("diff", before, after, "-o", path);
            await reader.open(path);
            assert.equal((await reader.boxAt(0.5, 2)).Self, "10.0 MB → 30.0 MB (+20.0 MB)");
            const isRed = async (row) => {
                const [red, , blue] = await reader.colourAt(0.5, row);
                return red > blue + 40;
            };
            assert.deepEqual([await isRed(1), await isRed(2), await isRed(3)], [false, true, true]);
            assert.match(await reader.text("#legend"), /^MoreLess/);
            await reader.clickAt(0.5, 2);
            assert.match(await reader.text("#neighbours p"), /^Self 30\.0 MB/);
        }),
    );
});
