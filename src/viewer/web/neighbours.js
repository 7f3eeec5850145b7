// The callers and callees of the selected method.
import { nameCell, shareCell, valueCell } from "./cells.js";
import { byId, element } from "./dom.js";
import { countText, percentText, valueText } from "./quantities.js";
import { neighboursOf } from "./sums.js";

/** @import { Scene } from "./scene.js" */
/** @import { Change } from "./view.js" */

const mostNeighbours = 100;

/** @param {Scene} scene @param {"callers" | "callees"} direction @param {Change} change */
function neighbourTable(scene, direction, change) {
    const { selected, unit, hasCalls } = scene;
    const found = neighboursOf(scene.tree, scene.nodes, scene.companion, selected, direction).filter(
        ({ total }) => total > 0 || hasCalls,
    );
    const rows = found.slice(0, mostNeighbours).map(({ method, total, calls }) => {
        const select = () => {
            change({ method: scene.content.names[method] });
            byId("neighbours", HTMLElement).focus();
        };
        return element(
            "tr",
            { tabIndex: 0, onclick: select, onkeydown: (event) => void (event.key === "Enter" && select()) },
            shareCell(total, unit, scene.methods.total[selected]),
            hasCalls ? valueCell(calls, "count") : "",
            nameCell(scene, method),
        );
    });
    const title = direction === "callers" ? "Callers" : "Callees";
    const count = found.length > rows.length ? `${rows.length} of ${countText(found.length)}` : rows.length || "none";
    const headings = element(
        "tr",
        {},
        element("th", { className: "total" }, "Total"),
        hasCalls ? element("th", { className: "calls" }, "Calls") : "",
        element("th", { className: "name" }, `${title} (${count})`),
    );
    return element("table", { id: direction }, element("thead", {}, headings), element("tbody", {}, ...rows));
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
