// The flame graph's scrolling, pointer and keyboard.
import { byId, clamp } from "./dom.js";
import { paintFlame, rowHeight, spanOf, visibleRows } from "./flame_painter.js";
import { boxName, hideTooltip, showTooltip } from "./tooltip.js";

/** @import { Box } from "./boxes.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Change } from "./view.js" */

export class Flame {
    #scroller = byId("flame", HTMLElement);
    #extent = byId("flame-extent", HTMLElement);
    #canvas = byId("flame-canvas", HTMLCanvasElement);
    #outline = byId("flame-cursor", HTMLElement);
    /** @type {Box[][]} */
    #rows = [];
    #scene;
    #cursor;
    #change;

    /** @param {Scene} scene @param {Change} change */
    constructor(scene, change) {
        this.#scene = scene;
        this.#cursor = scene.zoomed;
        this.#change = change;
        this.#canvas.addEventListener("pointermove", (event) => this.#hover(event));
        this.#canvas.addEventListener("pointerleave", () => this.#hideCursor());
        this.#canvas.addEventListener("click", (event) => this.#zoomTo(this.#boxAt(event)));
        this.#scroller.addEventListener("keydown", (event) => this.#press(event));
        this.#scroller.addEventListener("blur", () => this.#hideCursor());
        this.#scroller.addEventListener("wheel", () => this.#hideCursor(), { passive: true });
        this.#scroller.addEventListener("scroll", () => this.#paint());
        new ResizeObserver(() => this.#paint()).observe(this.#scroller);
        this.#revealZoom();
    }

    /** @param {Scene} scene */
    show(scene) {
        const hasMoved = scene.zoomed !== this.#scene.zoomed;
        this.#scene = scene;
        if (hasMoved) {
            this.#cursor = scene.zoomed;
            this.#hideCursor();
            this.#revealZoom();
        }
        this.#paint();
    }

    // Keeps the zoomed box in the upper part, where there is room for its callees.
    #revealZoom() {
        const top = this.#scene.zoomed.depth * rowHeight;
        const { scrollTop, clientHeight } = this.#scroller;
        if (top >= scrollTop && top <= scrollTop + clientHeight / 3) return;
        this.#extent.style.height = `${top + clientHeight}px`;
        this.#scroller.scrollTop = top - 2 * rowHeight;
    }

    #paint() {
        const { clientWidth: width, clientHeight: height, scrollTop } = this.#scroller;
        byId("nothing", HTMLElement).hidden = this.#scene.total > 0;
        if (width === 0) return;
        // Deeper rows wait until scrolling nears them. Looking ever further ahead reaches any depth in a few jumps.
        const rowCount = 4 * Math.ceil((scrollTop + height) / rowHeight);
        this.#rows = this.#scene.total > 0 ? visibleRows(this.#scene, width, rowCount) : [];
        this.#extent.style.height = `${Math.max(height, this.#rows.length * rowHeight)}px`;
        paintFlame(this.#canvas, this.#scene, this.#rows, { width, height, top: this.#scroller.scrollTop });
    }

    /** @param {MouseEvent} event */
    #boxAt({ offsetX, offsetY }) {
        return this.#rows[Math.floor((offsetY + this.#scroller.scrollTop) / rowHeight)]?.find((box) => {
            const { left, width } = spanOf(this.#scene, box, this.#scroller.clientWidth);
            return offsetX >= left && offsetX < left + width;
        });
    }

    /** @param {PointerEvent} event */
    #hover(event) {
        const box = this.#boxAt(event);
        this.#canvas.style.cursor = box ? "pointer" : "";
        if (!box) return this.#hideCursor();
        this.#placeCursor(box);
        showTooltip(this.#scene, box, event.clientX, event.clientY);
    }

    /** @param {Box | undefined} box */
    #zoomTo(box) {
        if (!box) return;
        this.#change({ node: box.node, depth: box.depth, method: box.parent ? boxName(this.#scene, box) : "" });
    }

    /** @param {KeyboardEvent} event */
    #press(event) {
        if (event.altKey || event.ctrlKey || event.metaKey || this.#rows.length === 0) return;
        const from = this.#cursor;
        const row = this.#rows[from.depth] ?? [];
        /** @type {Record<string, () => void>} */
        const actions = {
            ArrowUp: () => this.#moveCursor(from.parent),
            ArrowDown: () => this.#moveCursor(this.#rows[from.depth + 1]?.find((box) => box.parent === from)),
            ArrowLeft: () => this.#moveCursor(row[row.indexOf(from) - 1]),
            ArrowRight: () => this.#moveCursor(row[row.indexOf(from) + 1]),
            Enter: () => this.#zoomTo(from),
            Backspace: () => this.#zoomTo(this.#scene.zoomed.parent),
        };
        if (!Object.hasOwn(actions, event.key)) return;
        event.preventDefault();
        actions[event.key]();
        this.#moveCursor(this.#cursor);
    }

    /** @param {Box | undefined} box */
    #moveCursor(box) {
        if (!box) return;
        const top = box.depth * rowHeight;
        const scroller = this.#scroller;
        scroller.scrollTop = clamp(scroller.scrollTop, top + rowHeight - scroller.clientHeight, top);
        this.#placeCursor(box);
        const { left, bottom } = this.#outline.getBoundingClientRect();
        showTooltip(this.#scene, box, left, bottom - rowHeight / 2);
    }

    /** @param {Box} box */
    #placeCursor(box) {
        const { left, width } = spanOf(this.#scene, box, this.#scroller.clientWidth);
        this.#cursor = box;
        this.#outline.hidden = false;
        this.#outline.style.translate = `${left}px ${box.depth * rowHeight}px`;
        this.#outline.style.width = `${width}px`;
        this.#outline.style.height = `${rowHeight - 1}px`;
    }

    #hideCursor() {
        this.#outline.hidden = true;
        hideTooltip();
    }
}
