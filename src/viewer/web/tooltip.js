// Describes the box under the pointer or the keyboard's cursor.
import { categories } from "./categories.js";
import { byId, clamp, element } from "./dom.js";
import { changeText, countText, percentText, valueText } from "./quantities.js";
import { beforeAndAfter } from "./scene.js";

/** @import { Box } from "./boxes.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {Box} box */
export function boxName(scene, box) {
    return box.parent ? scene.content.names[box.method] : "All";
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
    return [...facts, ["Code", categories[box.category].label]];
}

/** @param {Scene} scene @param {Box} box */
function differenceFacts(scene, box) {
    const change = (/** @type {number} */ value, /** @type {number} */ companion) => {
        const { before, after } = beforeAndAfter(scene, value, companion);
        const { unit } = scene;
        return `${valueText(before, unit)} → ${valueText(after, unit)} (${changeText(after - before, unit)})`;
    };
    const isInverted = scene.view.inverted;
    const facts = [[isInverted && box.parent ? "Self, by this path" : "Total", change(box.total, box.companionTotal)]];
    if (!isInverted) facts.push(["Self", change(scene.nodes.self[box.node], scene.companion.self[box.node])]);
    if (scene.content.differences.get(box.leafMethod)?.isNoise) facts.push(["Verdict", "within noise"]);
    return facts;
}

/** @param {Scene} scene @param {Box} box @param {number} x @param {number} y in the window */
export function showTooltip(scene, box, x, y) {
    const margin = 14;
    const tooltip = byId("tooltip", HTMLElement);
    const facts = scene.content.isDifference ? differenceFacts(scene, box) : profileFacts(scene, box);
    tooltip.replaceChildren(
        element("strong", {}, boxName(scene, box)),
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
