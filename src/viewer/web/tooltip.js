// Describes what is under the pointer or the keyboard's cursor.
import { Category, categories } from "./categories.js";
import { byId, clamp, element } from "./dom.js";
import { lineText, linesOfMethod, linesOfNode } from "./lines.js";
import { changeText, countText, percentText, valueText } from "./quantities.js";
import { beforeAndAfter, ownBeforeAndAfter } from "./scene.js";

/** @import { Box } from "./boxes.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {Box} box */
export function boxName(scene, box) {
    return box.parent ? scene.content.names[box.method] : "All";
}

/** An inverted box stands for many nodes, so it has its method's line. @param {Scene} scene @param {Box} box */
function lineFacts(scene, box) {
    const { content, tree, view } = scene;
    if (content.files.length === 0) return [];
    const [hottest] = view.inverted
        ? linesOfMethod(content, scene.sites(), box.method)
        : linesOfNode(content, tree, scene.sites(), box.node);
    if (!hottest) return [];
    const share = percentText(hottest.total, view.inverted ? scene.methods.total[box.method] : box.total);
    return [
        ["Hottest line", `${lineText(content, hottest.line)} (${share} of ${view.inverted ? "the method" : "this"})`],
    ];
}

/** @param {Scene} scene @param {Box} box */
function profileFacts(scene, box) {
    const share = (/** @type {number} */ value) =>
        `${valueText(value, scene.unit)} (${percentText(value, scene.total)})`;
    const isInverted = scene.view.inverted;
    const facts = [[isInverted && box.depth > 0 ? "Self, by this path" : "Total", share(box.total)]];
    if (!box.parent) return facts;
    if (!isInverted) facts.push(["Self", share(scene.nodes.self[box.node])]);
    if (scene.hasCalls) {
        facts.push(["Calls", countText(isInverted ? box.companionTotal : scene.companion.self[box.node])]);
    }
    if (box.depth > scene.zoomed.depth && scene.zoomed.parent) {
        facts.push(["Of the zoom", percentText(box.total, scene.zoomed.total)]);
    }
    if (box.category === Category.type)
        return [...facts, ["Type", scene.view.metric === "exception" ? "thrown" : "allocated"]];
    const code =
        categories[box.category].label + (scene.content.inlined[box.method] ? ", inlined into its caller" : "");
    return [...facts, ...lineFacts(scene, box), ["Code", code]];
}

/** @param {Scene} scene @param {Box} box */
function differenceFacts(scene, box) {
    const { unit } = scene;
    const change = (/** @type {{before: number, after: number}} */ { before, after }) =>
        `${valueText(before, unit)} → ${valueText(after, unit)} (${changeText(after - before, unit)})`;
    const isInverted = scene.view.inverted;
    const total = change(beforeAndAfter(scene, box.total, box.companionTotal));
    const facts = [[isInverted && box.parent ? "Self, by this path" : "Total", total]];
    if (!isInverted) facts.push(["Self", change(ownBeforeAndAfter(scene, box.node))]);
    if (scene.content.differences.get(box.leafMethod)?.isNoise) facts.push(["Verdict", "within noise"]);
    return facts;
}

/** @param {Scene} scene @param {Box} box @param {number} x @param {number} y in the window */
export function showTooltip(scene, box, x, y) {
    showFacts(boxName(scene, box), (scene.content.isDifference ? differenceFacts : profileFacts)(scene, box), x, y);
}

/** @param {string} title @param {string[][]} facts each a term and its text @param {number} x @param {number} y */
export function showFacts(title, facts, x, y) {
    const margin = 14;
    const tooltip = byId("tooltip", HTMLElement);
    tooltip.replaceChildren(
        element("strong", {}, title),
        element("dl", {}, ...facts.flatMap(([term, text]) => [element("dt", {}, term), element("dd", {}, text)])),
    );
    tooltip.hidden = false;
    const fitsBelow = y + margin + tooltip.offsetHeight < innerHeight;
    const left = clamp(x + margin, 0, innerWidth - tooltip.offsetWidth - margin);
    const top = fitsBelow ? y + margin : Math.max(0, y - margin - tooltip.offsetHeight);
    tooltip.style.translate = `${left}px ${top}px`;
}

export function hideTooltip() {
    byId("tooltip", HTMLElement).hidden = true;
}
