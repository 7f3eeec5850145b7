// The sortable table of methods.
import { nameCell, shareCell, valueCell } from "./cells.js";
import { byId, clamp, element } from "./dom.js";
import { verdictsFor } from "./metrics.js";
import { changeText, countText } from "./quantities.js";
import { Memo } from "./scene.js";

/** @import { Scene } from "./scene.js" */
/** @import { Change } from "./view.js" */

/**
 * @typedef {object} TableColumn
 * @property {string} key
 * @property {string} title
 * @property {string} [hint]
 * @property {(method: number) => number} size what it sorts by, largest first
 * @property {(method: number) => HTMLTableCellElement} cell
 */

const firstRowCount = 100;

/** @param {Scene} scene @returns {TableColumn[]} */
function profileColumns({ methods, companionOfMethods, charged, unit, total, hasCalls }) {
    const { self, total: totals } = methods;
    const calls = companionOfMethods.self;
    /** @type {TableColumn[]} */
    const columns = [
        { key: "self", title: "Self", size: (m) => self[m], cell: (m) => shareCell(self[m], unit, total) },
        { key: "total", title: "Total", size: (m) => totals[m], cell: (m) => shareCell(totals[m], unit, total) },
        { key: "calls", title: "Calls", size: (m) => calls[m], cell: (m) => valueCell(calls[m], "count") },
    ];
    if (!hasCalls) columns.pop();
    if (!charged) return columns;
    const hint = "What this method asked for, itself or through the framework";
    return [
        {
            key: "charged",
            title: "Charged",
            hint,
            size: (m) => charged[m],
            cell: (m) => shareCell(charged[m], unit, total),
        },
        ...columns,
    ];
}

/** @param {Scene} scene @returns {TableColumn[]} */
function differenceColumns({ content, unit }) {
    const of = (/** @type {number} */ m) => content.differences.get(m) ?? { before: 0, after: 0, isNoise: true };
    const change = (/** @type {number} */ m) => of(m).after - of(m).before;
    const [slower, faster] = verdictsFor(content.comparedMetric);
    const words = { noise: "noise", slower, faster };
    const changeCell = (/** @type {number} */ m) => {
        const verdict = of(m).isNoise || change(m) === 0 ? "noise" : change(m) > 0 ? "slower" : "faster";
        const cell = valueCell(change(m), unit, changeText(change(m), unit));
        cell.className = `verdict-${verdict}`;
        cell.append(element("small", {}, change(m) === 0 ? "" : words[verdict]));
        return cell;
    };
    return [
        { key: "before", title: "Self before", size: (m) => of(m).before, cell: (m) => valueCell(of(m).before, unit) },
        { key: "after", title: "Self after", size: (m) => of(m).after, cell: (m) => valueCell(of(m).after, unit) },
        // Noise comes after every real change.
        {
            key: "change",
            title: "Change",
            size: (m) => (of(m).isNoise ? -1 / (1 + Math.abs(change(m))) : Math.abs(change(m))),
            cell: changeCell,
        },
    ];
}

/** The first, if the metric lacks the one that was chosen. @param {Scene} scene @param {TableColumn[]} columns */
function sortingColumn({ view }, columns) {
    return columns.find((column) => column.key === view.sort) ?? columns[0];
}

/** @param {Scene} scene @param {TableColumn[]} columns */
function listedMethods(scene, columns) {
    const { content, view, methods, companionOfMethods, matches } = scene;
    const { names } = content;
    const hasValue = (/** @type {number} */ m) =>
        content.isDifference ? content.differences.has(m) : methods.total[m] + companionOfMethods.self[m] > 0;
    const { size } = sortingColumn(scene, columns);
    /** @type {(a: number, b: number) => number} */
    const byName = (a, b) => (names[a] < names[b] ? -1 : names[a] > names[b] ? 1 : 0);
    /** @type {typeof byName} */
    const bySize = (a, b) =>
        size(b) - size(a) || methods.total[b] - methods.total[a] || methods.self[b] - methods.self[a] || byName(a, b);
    const listed = [...names.keys()].filter((m) => hasValue(m) && (matches?.[m] ?? true));
    listed.sort(view.sort === "name" ? byName : bySize);
    return view.reversed ? listed.reverse() : listed;
}

export class MethodTable {
    #scroller = byId("methods", HTMLElement);
    #body = byId("methods-body", HTMLTableSectionElement);
    #more = byId("more", HTMLButtonElement);
    #memo = new Memo();
    /** @type {TableColumn[]} */
    #columns = [];
    /** @type {number[]} */
    #listed = [];
    #scene;
    #change;

    /** @param {Scene} scene @param {Change} change */
    constructor(scene, change) {
        this.#scene = scene;
        this.#change = change;
        this.#more.addEventListener("click", () => this.#addRows(10 * firstRowCount));
        this.#scroller.addEventListener("keydown", (event) => this.#press(event));
    }

    /** @param {Scene} scene */
    show(scene) {
        this.#scene = scene;
        const { sort, reversed } = scene.view;
        this.#memo.keep("rows", [scene.methods, scene.matches, sort, reversed], () => {
            /** @type {TableColumn} */
            const names = { key: "name", title: "Method", size: () => 0, cell: (m) => nameCell(scene, m) };
            this.#columns = [...(scene.content.isDifference ? differenceColumns : profileColumns)(scene), names];
            this.#listed = listedMethods(scene, this.#columns);
            this.#showHeadings();
            this.#body.replaceChildren();
            this.#addRows(firstRowCount);
            this.#scroller.scrollTop = 0;
        });
        this.#markSelected();
    }

    // Headings stay while the columns do, so that one keeps the keyboard's focus when it is pressed.
    #showHeadings() {
        const row = byId("methods-head", HTMLTableRowElement);
        if (row.cells.length !== this.#columns.length) row.replaceChildren();
        const sort = sortingColumn(this.#scene, this.#columns).key;
        const { reversed } = this.#scene.view;
        this.#columns.forEach(({ key, title, hint = "" }, i) => {
            const onclick = () => {
                const isSorted = sortingColumn(this.#scene, this.#columns).key === key;
                this.#change({ sort: key, reversed: isSorted && !this.#scene.view.reversed });
            };
            const button = element("button", { onclick, title: hint }, title);
            const heading = row.cells[i] ?? row.appendChild(element("th", { className: key }, button));
            heading.ariaSort = sort !== key ? null : reversed === (key === "name") ? "descending" : "ascending";
        });
    }

    /** @param {number} count */
    #addRows(count) {
        const shown = this.#body.rows.length;
        for (const method of this.#listed.slice(shown, shown + count)) {
            const cells = this.#columns.map((column) => column.cell(method));
            this.#body.append(element("tr", { onclick: () => this.#select(method) }, ...cells));
        }
        const rest = this.#listed.length - this.#body.rows.length;
        this.#more.hidden = rest === 0;
        this.#more.textContent = `Show more (${countText(rest)} left)`;
        this.#markSelected();
    }

    #markSelected() {
        this.#body.querySelector(".selected")?.classList.remove("selected");
        this.#body.rows[this.#listed.indexOf(this.#scene.selected)]?.classList.add("selected");
    }

    /** @param {number} method */
    #select(method) {
        this.#change({ method: this.#scene.content.names[method] });
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if ((event.key !== "ArrowDown" && event.key !== "ArrowUp") || this.#listed.length === 0) return;
        event.preventDefault();
        const current = this.#listed.indexOf(this.#scene.selected);
        const next = current < this.#body.rows.length ? current + (event.key === "ArrowDown" ? 1 : -1) : 0;
        const index = clamp(next, 0, this.#listed.length - 1);
        if (index >= this.#body.rows.length) this.#addRows(firstRowCount);
        this.#select(this.#listed[index]);
        this.#body.rows[index].scrollIntoView({ block: "nearest" });
    }
}
