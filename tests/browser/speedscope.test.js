// The exports for speedscope and for Chromium, opened in speedscope itself, against `report`.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { launchChromium, viewport } from "./browser.js";
import { clrscope, program, report, scratchPath } from "./tool.js";

describe("speedscope", () => {
    const recording = scratchPath(".clrscope");
    let browser, thread;
    before(async () => {
        browser = await launchChromium();
        clrscope("record", "-o", recording, "--", "mono", program("OnMono/Traced.exe"), "Frames");
        [thread] = report(recording, "--threads").threads;
    });
    after(() => browser?.close());

    // The rows of its Sandwich view: each name with its total and self, as it spells them.
    async function tableOf(ending, ...options) {
        const path = scratchPath(ending);
        clrscope("export", recording, "--thread", thread.id, "-o", path, ...options);
        const page = await browser.newPage({ viewport, offline: true });
        await page.goto(new URL("node_modules/speedscope/dist/release/index.html", import.meta.url).href);
        await page.setInputFiles("#file", path);
        await page.getByText("Sandwich").click();
        await page.getByText("Scenarios.Burn.Steps(int)").waitFor();
        assert.match(await page.textContent("body"), /a thread with a long name/);
        const rows = await page.$$eval("tr", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
        return new Map(rows.map(([total, self, name]) => [name, [total, self].map((text) => text.split(" ")[0])]));
    }

    function hottest(metric) {
        return report(recording, "--thread", thread.id, "--by", metric).methods[0];
    }

    it("counts the samples of its own format", async () => {
        const { name, total, self } = hottest("samples");
        assert.deepEqual((await tableOf(".speedscope.json", "--by", "samples")).get(name), [`${total}`, `${self}`]);
    });

    for (const ending of [".speedscope.json", ".trace.json"]) {
        it(`has the times of ${ending}`, async () => {
            const { name, total, self } = hottest("cpu");
            const shown = (await tableOf(ending)).get(name).map((text) => Number(text.replace(/ms$/, "")));
            assert.ok(Math.abs(shown[0] - total / 1e6) < 0.011 && Math.abs(shown[1] - self / 1e6) < 0.011, `${shown}`);
        });
    }
});
