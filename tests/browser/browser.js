// Starts Chromium, and reads a page as a person would: by pointing, and from what it shows.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, afterEach, before } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const rowHeight = 20;
export const viewport = { width: 1280, height: 800 };

export function launchChromium() {
    const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim();
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Reader {
    constructor(page) {
        this.page = page;
        // Errors, refusals of the security policy, and requests for anything but the file.
        this.faults = [];
        page.on("pageerror", (error) => this.faults.push(error.stack));
        page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
        page.on("request", (request) => request.isNavigationRequest() || this.faults.push(request.url()));
    }

    async open(path, fragment = "", state = "ready") {
        // Or a change of fragment alone would not load the page again.
        if (this.page.url().startsWith(pathToFileURL(path).href)) await this.page.goto("about:blank");
        await this.page.goto(pathToFileURL(path).href + fragment);
        await this.page.waitForSelector("body[data-state]");
        assert.equal(await this.page.getAttribute("body", "data-state"), state, await this.text("#waiting"));
    }

    // The page's own word: Playwright hears of a change a little later.
    fragment() {
        return this.page.evaluate(() => location.hash);
    }

    text(selector) {
        return this.page.textContent(selector);
    }

    value(selector) {
        return this.page.$eval(selector, (data) => Number(data.value));
    }

    async press(...keys) {
        for (const key of keys) await this.page.keyboard.press(key);
    }

    // Each row is a name and its exact values.
    async rows(table) {
        await this.page.$eval(`${table} .more`, (more) => {
            while (!more.hidden) more.click();
        });
        return this.page.$$eval(`${table} tbody tr`, (rows) =>
            rows.map((row) => [
                row.querySelector(".name").textContent,
                ...[...row.querySelectorAll("data")].map((data) => Number(data.value)),
            ]),
        );
    }

    methods() {
        return this.rows("#methods");
    }

    async names() {
        return (await this.methods()).map(([name]) => name);
    }

    // `share` is of the graph's width, and `row` counts from the top one in sight.
    async pointAt(share, row) {
        const { x, y, width } = await this.page.$eval("#flame-canvas", (canvas) =>
            canvas.getBoundingClientRect().toJSON(),
        );
        await this.page.mouse.move(x + share * width, y + (row + 0.5) * rowHeight);
    }

    tooltip() {
        return this.page.$eval("#tooltip", (tip) => {
            if (tip.hidden) return null;
            const facts = [...tip.querySelectorAll("dt")].map((term) => [
                term.textContent,
                term.nextSibling.textContent,
            ]);
            return { name: tip.firstChild.textContent, ...Object.fromEntries(facts) };
        });
    }

    async boxAt(share, row) {
        await this.pointAt(share, row);
        return this.tooltip();
    }

    async nameAt(share, row) {
        return (await this.boxAt(share, row))?.name;
    }

    async clickAt(share, row) {
        await this.pointAt(share, row);
        await this.page.mouse.down();
        await this.page.mouse.up();
    }

    // Above the label.
    colourAt(share, row) {
        return this.page.$eval(
            "#flame-canvas",
            (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x * canvas.width, y, 1, 1).data],
            [share, row * rowHeight + 2],
        );
    }
}

// For a `describe`. The reader has a page once its tests run, and any fault on that page fails the test.
export function useBrowser() {
    const holder = {};
    let browser;
    before(async () => {
        browser = await launchChromium();
        holder.reader = new Reader(await browser.newPage({ viewport, offline: true, colorScheme: "light" }));
    });
    afterEach(() => assert.deepEqual(holder.reader.faults.splice(0), []));
    after(() => browser?.close());
    return (body) => () => body(holder.reader, holder.reader.page);
}
