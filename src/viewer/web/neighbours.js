// The source lines, callers and callees of the selected method.
import { nameCell, shareCell, valueCell } from "./cells.js";
import { byId, element } from "./dom.js";
import { lineText, linesOfMethod } from "./lines.js";
import { countText, percentText, valueText } from "./quantities.js";
import { neighboursOf } from "./sums.js";

/** @import { Scene } from "./scene.js" */
/** @import { Neighbour } from "./sums.js" */
/** @import { Change } from "./view.js" */

// Few, so that callees are in sight under the callers.
const firstNeighbourCount = 4;
const moreNeighbourCount = 500;

/** @param {Scene} scene @param {Neighbour} neighbour @param {Change} change */
function neighbourRow(scene, { method, total, calls }, change) {
    const select = () => {
        change({ method: scene.content.names[method] });
        byId("neighbours", HTMLElement).focus();
    };
    return element(
        "tr",
        { tabIndex: 0, onclick: select, onkeydown: (event) => void (event.key === "Enter" && select()) },
        shareCell(total, scene.unit, scene.methods.total[scene.selected]),
        scene.hasCalls ? valueCell(calls, "count") : "",
        nameCell(scene, method),
    );
}

/**
 * @template Item
 * @param {string} id
 * @param {string[]} titles of the columns; the last is that of the names
 * @param {Item[]} items
 * @param {(item: Item) => HTMLTableRowElement} rowOf
 */
function growingTable(id, titles, items, rowOf) {
    const body = element("tbody");
    const more = element("button", { className: "more", onclick: () => addRows(moreNeighbourCount) });
    const addRows = (/** @type {number} */ count) => {
        body.append(...items.slice(body.rows.length, body.rows.length + count).map(rowOf));
        more.hidden = body.rows.length === items.length;
        more.textContent = `${countText(items.length - body.rows.length)} more`;
    };
    addRows(firstNeighbourCount);
    const headings = titles.map((title, i) =>
        i < titles.length - 1
            ? element("th", { className: title.toLowerCase() }, title)
            : element("th", { className: "name" }, title, more),
    );
    return element("table", { id }, element("thead", {}, element("tr", {}, ...headings)), body);
}

/** @param {Scene} scene @param {"callers" | "callees"} direction @param {Change} change */
function neighbourTable(scene, direction, change) {
    const all = neighboursOf(scene.tree, scene.nodes, scene.companion, scene.selected, direction);
    const found = all.filter(({ total }) => total > 0 || scene.hasCalls);
    const title = found.length === 0 ? `No ${direction}` : direction === "callers" ? "Callers" : "Callees";
    const titles = ["Total", ...(scene.hasCalls ? ["Calls"] : []), title];
    return growingTable(direction, titles, found, (neighbour) => neighbourRow(scene, neighbour, change));
}

/** @param {Scene} scene */
function lineTable({ content, sites, selected, methods, unit }) {
    const found = linesOfMethod(content, sites(), selected);
    if (found.length === 0) return "";
    return growingTable("lines", ["Total", "Self", "Lines"], found, ({ line, self, total }) => {
        const shares = [total, self].map((value) => shareCell(value, unit, methods.total[selected]));
        const title = lineText(content, line);
        return element("tr", {}, ...shares, element("td", { className: "name", title }, element("span", {}, title)));
    });
}

/** @param {Scene} scene @param {Change} change */
export function showNeighbours(scene, change) {
    const pane = byId("neighbours", HTMLElement);
    const { selected, methods } = scene;
    if (selected < 0) {
        pane.replaceChildren(
            element(
                "p",
                { className: "hint" },
                `Select a method to see its ${scene.content.files.length > 0 ? "lines, " : ""}callers and callees.`,
            ),
        );
        return;
    }
    const share = (/** @type {number} */ value) =>
        `${valueText(value, scene.unit)} (${percentText(value, scene.total)})`;
    const side = scene.content.isDifference ? `, ${scene.view.metric}` : "";
    // As in the table, where the types that a method allocates or throws count as its own.
    const difference = scene.content.differences.get(selected);
    const self = difference?.[scene.view.metric === "after" ? "after" : "before"] ?? methods.self[selected];
    pane.replaceChildren(
        element("h2", {}, scene.content.names[selected]),
        element("p", {}, `Self ${share(self)}, total ${share(methods.total[selected])}${side}`),
        lineTable(scene),
        neighbourTable(scene, "callers", change),
        neighbourTable(scene, "callees", change),
    );
    pane.scrollTop = 0;
}
