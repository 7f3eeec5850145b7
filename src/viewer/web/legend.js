// The line above the graph: what is selected and matched, and what the colours mean.
import { Category, categories } from "./categories.js";
import { byId, element } from "./dom.js";
import { verdictsFor, wordsFor } from "./metrics.js";
import { changeText, exactText, momentText, percentText, valueText } from "./quantities.js";
import { beforeAndAfter } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** @param {string} style @param {string} label @param {string} share */
function legendEntry(style, label, share = "") {
    return element("li", {}, element("i", { className: `swatch ${style}` }), label, element("small", {}, share));
}

/** @param {Scene} scene */
function legendEntries({ content, categoryTotals, total }) {
    if (content.isDifference) {
        const [grew, shrank] = verdictsFor(content.comparedMetric).map((word) => word[0].toUpperCase() + word.slice(1));
        return [legendEntry("slower", grew), legendEntry("faster", shrank), legendEntry("other", "Same, or noise")];
    }
    const { sums, inlined } = categoryTotals;
    const entries = categories
        .slice(0, Category.type)
        .map(({ style, label }, i) => legendEntry(style, label, percentText(sums[i], total)));
    if (content.inlined.includes(1)) entries.push(legendEntry("own inlined", "Inlined", percentText(inlined, total)));
    if (sums[Category.type] > 0) entries.push(legendEntry("type", "Type"));
    return entries;
}

/** @param {Scene} scene */
function totalText(scene) {
    const { unit, total, view } = scene;
    if (!scene.content.isDifference) {
        return `${valueText(total, unit)} ${wordsFor(view.metric)}`;
    }
    const { before, after } = beforeAndAfter(scene, total, scene.companion.total[0]);
    return `${valueText(before, unit)} → ${valueText(after, unit)} (${changeText(after - before, unit)})`;
}

/** @param {Scene} scene */
export function showLegend(scene) {
    const { view, unit, total, matched } = scene;
    byId("legend", HTMLElement).replaceChildren(...legendEntries(scene));
    Object.assign(byId("total", HTMLDataElement), {
        value: total,
        title: exactText(total, unit),
        textContent: totalText(scene),
    });
    Object.assign(byId("matched", HTMLDataElement), {
        hidden: !scene.matches,
        value: matched,
        textContent: `Matched ${valueText(matched, unit)} (${percentText(matched, total)})`,
    });
    Object.assign(byId("reset-range", HTMLButtonElement), {
        hidden: view.from === view.to,
        textContent: `${momentText(view.from)} to ${momentText(view.to)}`,
    });
    Object.assign(byId("reset-zoom", HTMLButtonElement), {
        hidden: !scene.zoomed.parent,
        textContent: `Zoomed to ${percentText(scene.zoomed.total, total)}`,
    });
}
