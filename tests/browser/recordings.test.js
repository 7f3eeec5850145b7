// The page for real recordings has the figures of `clrscope report --json`.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { useBrowser } from "./browser.js";
import { clrscope, dotnet, exported, program, recorded, report, saved, scratchPath } from "./tool.js";

const scenario = (...words) => ["--", dotnet, program("Scenarios/Scenarios.dll"), ...words];
const coreclr = recorded("record", ...scenario("threads", "each_ms=60"));
const mono = recorded("record", "--", "mono", program("OnMono/Traced.exe"), "Phases");
const trace = recorded("trace", "--", dotnet, program("Traced/Traced.dll"), "Orders");
const coreclrPage = exported(coreclr);

// A hidden table has the same rows, and thousands of them need no layout.
const withoutTables = "#panes=flame";
const withoutNulls = (...values) => values.filter((value) => value !== null);

async function assertReported(reader, ...words) {
    const { total, methods } = report(...words);
    assert.equal(await reader.value("#total"), total);
    const rows = methods.map((method) => withoutNulls(method.name, method.self, method.total, method.calls));
    assert.deepEqual(await reader.methods(), rows);
    return total;
}

async function assertNeighbours(reader, file) {
    await reader.page.click("#methods tbody tr");
    const name = await reader.text("#neighbours h2");
    const [[caller]] = await reader.rows("#callers");
    for (const [direction, of] of [
        ["callers", name],
        ["callees", caller],
    ]) {
        const neighbours = report(file, `--${direction}`, of).matches.find((match) => match.name === of)[direction];
        const expected = neighbours.map((each) => withoutNulls(each.name, each.total, each.calls));
        assert.deepEqual((await reader.rows(`#${direction}`)).sort(), expected.sort());
        if (direction === "callers") await reader.page.click("#callers tbody tr");
    }
}

async function assertRangeReported(reader, ...files) {
    const range = new URLSearchParams((await reader.fragment()).slice(1));
    const [from, to] = ["from", "to"].map((key) => Number(range.get(key)));
    await assertReported(reader, ...files, "--from", `${from}ms`, "--to", `${to}ms`);
    return { from, to };
}

describe("a page of recordings", () => {
    const reading = useBrowser();

    for (const [kind, file, metrics] of [
        ["CoreCLR", coreclr, ["cpu", "user", "kernel", "samples"]],
        ["Mono", mono, ["cpu", "user", "kernel", "samples"]],
        ["a trace", trace, ["time", "calls"]],
    ]) {
        it(
            `has the report's figures for ${kind}`,
            reading(async (reader, page) => {
                await reader.open(exported(file), withoutTables);
                assert.deepEqual(await page.locator("#metric option").allTextContents(), metrics);
                assert.equal(await page.isVisible("#strips"), file !== trace);
                assert.ok((await assertReported(reader, file)) > 0);
                await reader.press("m");
                await assertReported(reader, file, "--managed-only");
                await reader.press("m");
                for (const metric of metrics.slice(1)) {
                    await reader.press("b");
                    await assertReported(reader, file, "--by", metric);
                }
                await reader.press("b", "p");
                await assertNeighbours(reader, file);
            }),
        );
    }

    it(
        "has a strip for each thread, whose label chooses it",
        reading(async (reader, page) => {
            await reader.open(coreclrPage, withoutTables);
            const { threads } = report(coreclr, "--threads");
            const labels = page.locator("#strips-labels button:not(.all)");
            assert.deepEqual(
                await labels.allTextContents(),
                threads.map(({ name, id }) => `${name || "thread"} (${id})`),
            );
            await labels.nth(1).click();
            await assertReported(reader, coreclr, "--thread", threads[1].id);
            await reader.press("t");
            await assertReported(reader, coreclr, "--thread", threads[2].id);
        }),
    );

    it(
        "chooses a range of time by dragging, or from the keyboard",
        reading(async (reader, page) => {
            await reader.open(coreclrPage, withoutTables);
            const whole = await reader.value("#total");
            const { x, y, width } = await page.locator("#strips-area").boundingBox();
            await page.mouse.move(x + 0.6 * width, y + 5);
            await page.mouse.down();
            await page.mouse.move(x + 0.3 * width, y + 30);
            await page.mouse.up();
            const dragged = await assertRangeReported(reader, coreclr);
            assert.ok((await reader.value("#total")) < whole);
            await reader.press("s", "ArrowRight", "Shift+ArrowRight");
            const moved = await assertRangeReported(reader, coreclr);
            assert.ok(moved.from > dragged.from && moved.to - moved.from > dragged.to - dragged.from);
            await page.mouse.click(x + 10, y + 5);
            assert.equal(await reader.value("#total"), whole);
        }),
    );

    it(
        "merges files, and chooses among their processes",
        reading(async (reader, page) => {
            await reader.open(exported(coreclr, mono), withoutTables);
            await reader.press("s", "ArrowRight", ...Array(8).fill("Shift+ArrowRight"));
            await assertRangeReported(reader, coreclr, mono);
            await reader.press("Escape");
            await assertReported(reader, coreclr, mono);
            const [{ name, pid }] = report(mono).processes;
            await page.selectOption("#thread", { label: `All of ${name} (${pid})` });
            await assertReported(reader, mono);
        }),
    );

    it(
        "merges a recording with folded stacks",
        reading(async (reader) => {
            const folded = saved(".folded", "Extra.Main();Extra.Work() 7\n");
            await reader.open(exported(coreclr, folded), withoutTables);
            await assertReported(reader, coreclr, folded);
        }),
    );

    it(
        "starts from the export's metric and filters",
        reading(async (reader) => {
            const words = [coreclr, "--by", "samples", "--managed-only", "--from", "100ms"];
            await reader.open(exported(...words), withoutTables);
            await assertReported(reader, ...words);
            await reader.press("m");
            await assertReported(reader, ...words);
        }),
    );

    it(
        "is written by record -o",
        reading(async (reader) => {
            const path = scratchPath(".html");
            clrscope("record", "-o", path, ...scenario("steady", "seconds=0.2"));
            await reader.open(path, "#search=Steady.Work");
            assert.ok((await reader.value("#matched")) > 0);
            assert.match(await reader.text("#subtitle"), /CoreCLR 10\./);
        }),
    );
});
