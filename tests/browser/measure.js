// For benchmarks/page.py. Usage: node measure.js PAGE ROUNDS. Prints, as JSON, the milliseconds that each action took.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { launchChromium, Reader, viewport } from "./browser.js";

// Runs in the page. A time lasts from the input's event until the frame that shows its effect has been painted.
function installStopwatch() {
    const timeUntilPainted = (start) => {
        window.lastTime = new Promise((resolve) =>
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start))),
        );
    };
    new MutationObserver(() => timeUntilPainted(0)).observe(document, {
        subtree: true,
        attributeFilter: ["data-state"],
    });
    for (const type of ["click", "keydown"]) addEventListener(type, (event) => timeUntilPainted(event.timeStamp));
}

const [path, rounds] = process.argv.slice(2);
const times = { draw: [], zoom: [], search: [], invert: [] };
const browser = await launchChromium();
try {
    for (let round = 0; round < Number(rounds); round++) {
        const page = await browser.newPage({ viewport });
        const reader = new Reader(page);
        const note = async (action) => times[action].push(await page.evaluate(() => window.lastTime));
        await page.addInitScript(installStopwatch);
        await page.goto(pathToFileURL(path).href);
        await page.waitForSelector("body[data-state=ready]");
        await note("draw");
        for (const place of [
            [0.02, 1],
            [0.02, 4],
            [0.5, 0],
            [0.02, 5],
            [0.5, 0],
        ]) {
            const fragment = await reader.fragment();
            await reader.clickAt(...place);
            assert.notEqual(await reader.fragment(), fragment, "the click did not zoom");
            await note("zoom");
        }
        await reader.press("i");
        await note("invert");
        await reader.press("/", "e");
        await note("search");
        await page.close();
    }
} finally {
    await browser.close();
}
console.log(JSON.stringify(times));
