// The callers and callees of the selected method.
import { nameCell, shareCell, valueCell } from "./cells.js";
import { byId, element } from "./dom.js";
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

/** @param {Scene} scene @param {"callers" | "callees"} direction @param {Change} change */
function neighbourTable(scene, direction, change) {
    const all = neighboursOf(scene.tree, scene.nodes, scene.companion, scene.selected, direction);
    const found = all.filter(({ total }) => total > 0 || scene.hasCalls);
    const body = element("tbody");
    const more = element("button", { className: "more", onclick: () => addRows(moreNeighbourCount) });
    const addRows = (/** @type {number} */ count) => {
        const added = found.slice(body.rows.length, body.rows.length + count);
        body.append(...added.map((neighbour) => neighbourRow(scene, neighbour, change)));
        more.hidden = body.rows.length === found.length;
        more.textContent = `${countText(found.length - body.rows.length)} more`;
    };
    addRows(firstNeighbourCount);

    const title = direction === "callers" ? "Callers" : "Callees";
    const headings = element(
        "tr",
        {},
        element("th", { className: "total" }, "Total"),
        scene.hasCalls ? element("th", { className: "calls" }, "Calls") : "",
        element("th", { className: "name" }, found.length > 0 ? title : `No ${direction}`, more),
    );
    return element("table", { id: direction }, element("thead", {}, headings), body);
}

/** @param {Scene} scene @param {Change} change */
export function showNeighbours(scene, change) {
    const pane = byId("neighbours", HTMLElement);
    const { selected, methods } = scene;
    if (selected < 0) {
        pane.replaceChildren(element("p", { className: "hint" }, "Select a method to see its callers and callees."));
        return;
    }
    const share = (/** @type {number} */ value) =>
        `${valueText(value, scene.unit)} (${percentText(value, scene.total)})`;
    const side = scene.content.isDifference ? `, ${scene.view.metric}` : "";
    pane.replaceChildren(
        element("h2", {}, scene.content.names[selected]),
        element("p", {}, `Self ${share(methods.self[selected])}, total ${share(methods.total[selected])}${side}`),
        neighbourTable(scene, "callers", change),
        neighbourTable(scene, "callees", change),
    );
    pane.scrollTop = 0;
}
