// The page for stacks that are written out here, so that every figure can be worked out by hand.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { useBrowser } from "./browser.js";
import { exported, saved } from "./tool.js";

const pageOf = (folded) => exported(saved(".folded", folded));

const shop = pageOf(`
libc!start;Shop.Main();Shop.Total();Shop.Parse();Shop.Parse() 40
libc!start;Shop.Main();Shop.Total() 10
libc!start;Shop.Main();Shop.Save();System.IO.File.Write();libc!write;[kernel] 20
libc!start;Shop.Main();Shop.Save();Shop.Parse() 5
libc!start;libclrjit.so!compile;libc!memset 15
[truncated];libc!read 10
`);

describe("a page of folded stacks", () => {
    const reading = useBrowser();

    it(
        "draws callees under their callers, largest first",
        reading(async (reader) => {
            await reader.open(shop);
            assert.deepEqual(await reader.boxAt(0.5, 0), { name: "All", Total: "100 (100.0%)" });
            assert.deepEqual(await reader.boxAt(0.49, 3), {
                name: "Shop.Total()",
                Total: "50 (50.0%)",
                Self: "10 (10.0%)",
                Code: "Own code",
            });
            assert.equal(await reader.nameAt(0.51, 3), "Shop.Save()");
            assert.equal(await reader.boxAt(0.45, 4), null);
            assert.equal(await reader.page.isVisible("#strips"), false);
        }),
    );

    it(
        "colours each kind of code, and gives its share",
        reading(async (reader, page) => {
            await reader.open(shop);
            const places = {
                "Own code": [0.1, 2],
                Framework: [0.6, 4],
                Native: [0.6, 5],
                "GC and JIT": [0.8, 3],
                Kernel: [0.6, 6],
                Other: [0.95, 1],
            };
            const colours = new Set();
            for (const [kind, place] of Object.entries(places)) {
                assert.equal((await reader.boxAt(...place)).Code, kind);
                colours.add(String(await reader.colourAt(...place)));
            }
            assert.equal(colours.size, 6);
            assert.deepEqual(await page.locator("#legend small").allTextContents(), [
                "55.0%",
                "0.0%",
                "10.0%",
                "15.0%",
                "20.0%",
                "0.0%",
            ]);
        }),
    );

    it(
        "zooms on a click, and Back undoes it",
        reading(async (reader, page) => {
            await reader.open(shop);
            await reader.clickAt(0.6, 3);
            assert.equal(await reader.nameAt(0.79, 4), "System.IO.File.Write()");
            assert.equal((await reader.boxAt(0.81, 4))["Of the zoom"], "20.0%");
            assert.equal(await reader.nameAt(0.99, 2), "Shop.Main()");
            await page.goBack();
            await page.waitForSelector("#reset-zoom", { state: "hidden" });
            assert.equal(await reader.nameAt(0.1, 3), "Shop.Total()");
        }),
    );

    it(
        "counts a sample once in the matched share",
        reading(async (reader, page) => {
            await reader.open(shop);
            const plain = await reader.colourAt(0.1, 4);
            for (const [search, matched] of [
                ["shop.", 75],
                ["s*l()|memset", 65],
                ["(", 75],
                ["\\[", 0],
                ["PARSE", 45],
            ]) {
                await page.fill("#search", search);
                assert.equal(await reader.value("#matched"), matched, search);
            }
            assert.equal(await reader.text("#matched"), "Matched 45 (45.0%)");
            assert.deepEqual(await reader.methods(), [["Shop.Parse()", 45, 45]]);
            assert.notDeepEqual(await reader.colourAt(0.1, 4), plain);
        }),
    );

    it(
        "does not let boxes too narrow to draw pass for a self value",
        reading(async (reader) => {
            const callees = Array.from({ length: 5000 }, (_, i) => `Main;Tiny${i} 1\n`);
            await reader.open(pageOf(`Main 5000\n${callees.join("")}`));
            const opacityAt = async (share) => (await reader.colourAt(share, 2))[3];
            assert.ok((await opacityAt(0.49)) > 0);
            assert.equal(await opacityAt(0.51), 0);
        }),
    );

    it(
        "inverts",
        reading(async (reader, page) => {
            await reader.open(shop);
            await page.check("#inverted");
            assert.equal((await reader.boxAt(0.44, 1))["Self, by this path"], "45 (45.0%)");
            assert.equal(await reader.nameAt(0.39, 2), "Shop.Parse()");
            assert.equal(await reader.nameAt(0.42, 2), "Shop.Save()");
            await reader.clickAt(0.5, 2);
            assert.equal(await reader.nameAt(0.01, 1), "[kernel]");
            assert.equal(await reader.nameAt(0.99, 6), "libc!start");
        }),
    );

    it(
        "folds what is not managed into its caller",
        reading(async (reader, page) => {
            await reader.open(shop);
            await page.check("#managed");
            assert.deepEqual(await reader.methods(), [
                ["Shop.Parse()", 45, 45],
                ["[native]", 25, 25],
                ["System.IO.File.Write()", 20, 20],
                ["Shop.Total()", 10, 50],
                ["Shop.Main()", 0, 75],
                ["Shop.Save()", 0, 25],
            ]);
        }),
    );

    it(
        "sorts methods, and lists callers and callees",
        reading(async (reader, page) => {
            await reader.open(shop, "#search=shop");
            await page.click("#methods th.total button");
            assert.deepEqual(await reader.names(), ["Shop.Main()", "Shop.Total()", "Shop.Parse()", "Shop.Save()"]);
            await page.click("#methods th.name button");
            await page.click("#methods th.name button");
            assert.deepEqual(await reader.names(), ["Shop.Total()", "Shop.Save()", "Shop.Parse()", "Shop.Main()"]);
            await page.click("#methods td:has-text('Shop.Parse()')");
            assert.deepEqual((await reader.rows("#callers")).sort(), [
                ["Shop.Parse()", 40],
                ["Shop.Save()", 5],
                ["Shop.Total()", 40],
            ]);
            await page.click("#callers td:has-text('Shop.Save()')");
            assert.deepEqual(await reader.rows("#callees"), [
                ["System.IO.File.Write()", 20],
                ["Shop.Parse()", 5],
            ]);
        }),
    );

    it(
        "works from the keyboard",
        reading(async (reader, page) => {
            await reader.open(shop);
            await reader.press("f", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
            assert.equal((await reader.tooltip()).name, "Shop.Save()");
            assert.equal(await reader.text("#reset-zoom"), "Zoomed to 25.0%");
            await reader.press("Backspace");
            assert.equal(await reader.text("#reset-zoom"), "Zoomed to 75.0%");
            await reader.press("/", "m", "e", "m", "Enter", "ArrowDown");
            assert.equal(await reader.text("#neighbours h2"), "libc!memset");
            await reader.press("Escape", "Escape", "Escape");
            assert.equal(await reader.fragment(), "");
            await reader.press("i", "m", "d", "p", "?");
            assert.equal(await reader.fragment(), "#managed=1&inverted=1&panes=flame&theme=dark");
            assert.ok(await page.isVisible("#keys"));
        }),
    );

    it(
        "follows the system's light or dark until told otherwise",
        reading(async (reader, page) => {
            await reader.open(shop);
            const light = await reader.colourAt(0.1, 2);
            await page.emulateMedia({ colorScheme: "dark" });
            await page.waitForSelector("html[data-theme=dark]");
            assert.ok((await reader.colourAt(0.1, 2))[1] < light[1]);
            await page.click("#theme");
            assert.deepEqual(await reader.colourAt(0.1, 2), light);
            await page.emulateMedia({ colorScheme: "light" });
        }),
    );

    it(
        "opens as it was left",
        reading(async (reader, page) => {
            await reader.open(shop);
            await reader.press("m", "i");
            await reader.clickAt(0.42, 2);
            await page.fill("#search", "a&b=#%|save");
            const look = async () => [
                await page.innerText("body"),
                await page.$eval("#flame-canvas", (canvas) => canvas.toDataURL()),
            ];
            await page.mouse.move(0, 0);
            const left = await look();
            await reader.open(shop, await reader.fragment());
            assert.deepEqual(await look(), left);
            assert.equal(await reader.text("#reset-zoom"), "Zoomed to 5.0%");
        }),
    );

    it(
        "takes no harm from a damaged fragment",
        reading(async (reader) => {
            for (const fragment of [
                "#%E0%A4%A&&==&metric=cpu&thread=t9&sort=__proto__&panes=x&theme=%3Cb%3E&node=-1&depth=NaN",
                "#node=99999999&depth=99999999999999&from=9&to=1e99&method=constructor&sort=calls&thread=p0",
            ]) {
                await reader.open(shop, fragment);
                assert.equal(await reader.value("#total"), 100);
                assert.equal(await reader.nameAt(0.51, 3), "Shop.Save()");
            }
        }),
    );

    it(
        "keeps names as text",
        reading(async (reader, page) => {
            const names = [
                "</script><script>throw 1</script>",
                "<!--<script>",
                "<img src=x onerror=alert(1)>",
                "\"'`${1}\\",
                "a\x01\x1b\t\u2028b",
                "\ufeff名前😀",
                "__proto__",
            ];
            const lines = names.map((name, i) => `Main;${name} ${10 - i}\n`).join("");
            await reader.open(
                exported(
                    saved("<b>.folded", Buffer.concat([Buffer.from(lines), Buffer.from("bad\xff\xc3 1\n", "latin1")])),
                ),
            );
            assert.deepEqual(await reader.names(), [...names, "bad\ufffd\ufffd", "Main"]);
            await reader.clickAt(0.01, 2);
            assert.equal(await reader.nameAt(0.5, 2), names[0]);
            assert.equal(await reader.text("#neighbours h2"), names[0]);
            assert.match(await page.title(), /<b>\.folded/);
            assert.equal(await page.locator("img, b").count(), 0);
        }),
    );

    it(
        "refuses to run any other script",
        reading(async (reader, page) => {
            const html = readFileSync(shop, "utf8").replace("<body>", "<body><script>window.intruded = true</script>");
            await reader.open(saved(".html", html));
            assert.equal(await page.evaluate(() => window.intruded), undefined);
            assert.match(reader.faults.pop(), /Content Security Policy/);
        }),
    );

    it(
        "shows a stack 100,000 frames deep",
        reading(async (reader, page) => {
            await reader.open(pageOf(`Top;${"Ping;Pong;".repeat(49_999)}Bottom 3\n`), "#method=Ping&search=ong");
            assert.deepEqual(await reader.rows("#callers"), [
                ["Top", 3],
                ["Pong", 3],
            ]);
            assert.equal(await reader.value("#matched"), 3);
            for (const [fragment, deepest] of [
                ["#", "Bottom"],
                ["#inverted=1&managed=1&", "Top"],
            ]) {
                await page.goto(`${page.url().split("#")[0]}${fragment}node=100000&depth=100000`);
                await page.waitForSelector("#matched", { state: "hidden" });
                await page.waitForFunction(
                    (inverted) => document.getElementById("inverted").checked === inverted,
                    deepest === "Top",
                );
                await reader.press("f", "ArrowDown");
                assert.equal((await reader.tooltip()).name, deepest);
            }
        }),
    );

    it(
        "says so when there is nothing to show",
        reading(async (reader, page) => {
            await reader.open(exported(saved(".folded", "Main 1\n"), "--ignore", "Main"));
            await reader.press("m", "i", "f", "ArrowDown", "Enter", "l", "ArrowDown", "t", "b");
            assert.ok(await page.isVisible("#nothing"));
            assert.deepEqual(await reader.methods(), []);
        }),
    );

    it(
        "says so when the file was cut short",
        reading(async (reader) => {
            await reader.open(saved(".html", readFileSync(shop, "utf8").slice(0, -64)), "", "failed");
            assert.match(await reader.text("#waiting"), /cannot be read/);
        }),
    );
});

describe("a page of a speedscope file", () => {
    it(
        "has its times",
        useBrowser()(async (reader) => {
            const profiles = [{ unit: "milliseconds", samples: [[0, 1], [0]], weights: [3, 2] }];
            const file = JSON.stringify({ shared: { frames: [{ name: "a" }, { name: "b" }] }, profiles });
            await reader.open(exported(saved(".json", file)));
            assert.deepEqual(await reader.methods(), [
                ["b", 3e6, 3e6],
                ["a", 2e6, 5e6],
            ]);
        }),
    );
});
