// The heading and the switches.
import { byId, element } from "./dom.js";
import { zoomedOut } from "./view.js";

/** @import { Content } from "./content.js" */
/** @import { Change, View } from "./view.js" */

const menus = /** @type {const} */ (["metric", "thread", "panes"]);
const checkBoxes = /** @type {const} */ (["inverted", "managed"]);

export const darkPreference = matchMedia("(prefers-color-scheme: dark)");

/** @param {Content} content */
function threadOptions({ lanes }) {
    const processes = new Set(lanes.map((lane) => lane.process));
    processes.delete("");
    const optionsOf = (/** @type {(process: string) => boolean} */ isWanted) =>
        lanes.flatMap((lane, i) => (isWanted(lane.process) ? [new Option(lane.label, `t${i}`)] : []));
    if (processes.size <= 1) return optionsOf(() => true);
    const groups = [...processes].map((label) => {
        const all = new Option(`All of ${label}`, `p${lanes.findIndex((lane) => lane.process === label)}`);
        return element("optgroup", { label }, all, ...optionsOf((process) => process === label));
    });
    return [...groups, ...optionsOf((process) => process === "")];
}

/** @param {Content} content @param {Change} change */
export function setUpControls(content, change) {
    document.title = `${content.title} · clrscope`;
    byId("title", HTMLElement).textContent = content.title;
    byId("subtitle", HTMLElement).textContent = content.subtitle;
    for (const note of content.notes) byId("notes", HTMLElement).append(element("li", {}, note));

    byId("metric", HTMLSelectElement).append(...content.columns.map((column) => new Option(column.name)));
    byId("metric-label", HTMLElement).textContent = content.isDifference ? "Widths" : "Metric";
    byId("thread", HTMLSelectElement).append(...threadOptions(content));
    byId("thread-control", HTMLElement).hidden = content.lanes.length < 2;
    byId("managed-control", HTMLElement).hidden = content.isDifference;

    for (const key of menus) {
        const menu = byId(key, HTMLSelectElement);
        menu.addEventListener("change", () => change({ [key]: menu.value }));
    }
    for (const key of checkBoxes) {
        const box = byId(key, HTMLInputElement);
        // Either gives another graph, in which the zoomed box is not.
        box.addEventListener("change", () => change({ [key]: box.checked, ...zoomedOut }));
    }
    const search = byId("search", HTMLInputElement);
    search.addEventListener("input", () => change({ search: search.value }));
    byId("theme", HTMLButtonElement).addEventListener("click", () => {
        const wantsDark = document.documentElement.dataset.theme !== "dark";
        change({ theme: wantsDark === darkPreference.matches ? "" : wantsDark ? "dark" : "light" });
    });
    byId("show-keys", HTMLButtonElement).addEventListener("click", () => byId("keys", HTMLDialogElement).showModal());
    byId("reset-zoom", HTMLButtonElement).addEventListener("click", () => change(zoomedOut));
    byId("reset-range", HTMLButtonElement).addEventListener("click", () => change({ from: 0, to: 0 }));
}

/** @param {View} view */
export function showControls(view) {
    for (const key of menus) byId(key, HTMLSelectElement).value = view[key];
    for (const key of checkBoxes) byId(key, HTMLInputElement).checked = view[key];
    const search = byId("search", HTMLInputElement);
    // Setting it would move the caret.
    if (search.value !== view.search) search.value = view.search;
    document.documentElement.dataset.theme = view.theme || (darkPreference.matches ? "dark" : "light");
    document.body.dataset.panes = view.panes;
}
