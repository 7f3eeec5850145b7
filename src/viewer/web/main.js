// Starts the page. Every action changes the view, and the view alone decides what is drawn.
import { unpack } from "./content.js";
import { darkPreference, setUpControls, showControls } from "./controls.js";
import { byId } from "./dom.js";
import { showFindings } from "./findings.js";
import { Flame } from "./flame.js";
import { setUpKeys } from "./keys.js";
import { showLegend } from "./legend.js";
import { showNeighbours } from "./neighbours.js";
import { Memo, sceneOf } from "./scene.js";
import { Strips } from "./strips.js";
import { MethodTable } from "./table.js";
import { fragmentOf, viewOf } from "./view.js";

/** @import { Content } from "./content.js" */
/** @import { Change, View } from "./view.js" */

/** @param {Content} content */
function startPage(content) {
    const memo = new Memo();
    let scene = sceneOf(content, viewOf(content, location.hash), memo);

    /** @param {View} view */
    function draw(view) {
        scene = sceneOf(content, view, memo);
        showControls(view);
        // First, since it asks for sizes, and the rest would have to be laid out for that.
        flame.show(scene);
        showLegend(scene);
        memo.keep("strips", [scene.selection, view.metric, document.documentElement.dataset.theme], () =>
            strips.show(scene),
        );
        table.show(scene);
        memo.keep("neighbours", [scene.nodes, scene.selected], () => showNeighbours(scene, change));
    }

    /** @type {Change} */
    function change(changes) {
        const view = { ...scene.view, ...changes };
        // The browser's Back undoes a zoom or a range, but not each letter of a search.
        const isStep = /** @type {const} */ (["node", "depth", "from", "to"]).some(
            (key) => view[key] !== scene.view[key],
        );
        draw(view);
        history[isStep ? "pushState" : "replaceState"](null, "", fragmentOf(content, view));
    }

    document.body.dataset.state = "ready";
    setUpControls(content, change);
    showFindings(() => scene, change);
    setUpKeys(() => scene.view, change);
    const strips = new Strips(scene, change);
    const table = new MethodTable(scene, change);
    const flame = new Flame(scene, change);
    draw(scene.view);
    addEventListener("hashchange", () => draw(viewOf(content, location.hash)));
    darkPreference.addEventListener("change", () => draw(scene.view));
}

try {
    startPage(await unpack(byId("content", HTMLScriptElement).text));
} catch (error) {
    document.body.dataset.state = "failed";
    byId("waiting", HTMLElement).textContent =
        `This page cannot be read: ${error}. It may have been cut short; export it again, and use a recent browser.`;
}
