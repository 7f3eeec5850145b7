// The timeline: strips for the runtime and for each thread. Dragging across them chooses a range of time.
import { activityRows } from "./activity_rows.js";
import { byId, clamp, element } from "./dom.js";
import { stripStyleOf } from "./metrics.js";
import { momentText } from "./quantities.js";
import { laneHeight, paintStrips } from "./strips_painter.js";
import { threadRows } from "./thread_rows.js";
import { hideTooltip, showFacts } from "./tooltip.js";
import { rangeCovering } from "./view.js";

/** @import { Scene } from "./scene.js" */
/** @import { Row } from "./strips_painter.js" */
/** @import { Change } from "./view.js" */

export class Strips {
    #canvas = byId("strips-canvas", HTMLCanvasElement);
    #area = byId("strips-area", HTMLElement);
    #range = byId("strips-range", HTMLElement);
    /** @type {Row[]} */
    #rows = [];
    /** @type {number | undefined} */
    #anchorMs;
    #scene;
    #change;

    /** @param {Scene} scene @param {Change} change */
    constructor(scene, change) {
        this.#scene = scene;
        this.#change = change;
        if (scene.content.timeline.binCount === 0) return;

        // The flame graph is laid out before the rows are made, and its height must not change with the metric.
        const { lanes, findings } = scene.content;
        const threadRowCount = lanes.length === 1 ? 1 : Math.min(lanes.length + 1, findings.length > 0 ? 4 : 6);
        const rowCount = activityRows(scene).length + threadRowCount;
        byId("strips-lanes", HTMLElement).style.height = `${rowCount * laneHeight}px`;
        byId("strips", HTMLElement).hidden = false;
        this.#area.addEventListener("pointerdown", (event) => this.#startDrag(event));
        this.#area.addEventListener("pointermove", (event) => this.#drag(event));
        this.#area.addEventListener("pointermove", (event) => this.#hover(event));
        this.#area.addEventListener("pointerleave", hideTooltip);
        this.#area.addEventListener("pointerup", (event) => this.#endDrag(event));
        this.#area.addEventListener("pointercancel", () => this.#cancelDrag());
        this.#area.addEventListener("keydown", (event) => this.#press(event));
        new ResizeObserver(() => this.show(this.#scene)).observe(this.#area);
    }

    /** @param {Scene} scene */
    show(scene) {
        this.#scene = scene;
        if (scene.content.timeline.binCount === 0) return;
        this.#rows = [...activityRows(scene), ...threadRows(scene)];
        byId("strips-caption", HTMLElement).textContent = `Threads: ${stripStyleOf(scene.view.metric).caption}`;
        byId("strips-labels", HTMLElement).replaceChildren(...this.#rows.map((row) => this.#labelOf(row)));
        paintStrips(this.#canvas, scene, this.#rows, this.#area.clientWidth);
        this.#markTimes();
        this.#showRange(scene.view);
    }

    /** @param {Row} row */
    #labelOf({ label, figure = "", thread, isChosen }) {
        if (thread === undefined) return element("div", {}, label, element("small", {}, figure));
        const onclick = () => this.#change({ thread: this.#scene.view.thread === thread ? "" : thread });
        const className = thread === "" ? "all" : "";
        const ariaPressed = String(isChosen || thread === "");
        return element("button", { title: label, tabIndex: -1, className, ariaPressed, onclick }, label);
    }

    /** @param {PointerEvent} event */
    #hover(event) {
        const { top, width } = this.#canvas.getBoundingClientRect();
        const { startMs, endMs } = this.#scene.content.timeline;
        const row = this.#rows[Math.floor((event.clientY - top) / laneHeight)];
        const slackMs = (3 * (endMs - startMs)) / width;
        const found = this.#anchorMs === undefined ? row?.describe?.(this.#timeAt(event), slackMs) : undefined;
        if (!found) return hideTooltip();
        showFacts(found.title, found.facts, event.clientX, event.clientY);
    }

    #markTimes() {
        const { startMs, endMs } = this.#scene.content.timeline;
        const axis = byId("strips-axis", HTMLElement);
        const width = this.#area.clientWidth;
        const least = Math.max(1, ((endMs - startMs) * 90) / Math.max(width, 90));
        const power = 10 ** Math.floor(Math.log10(least));
        const gap = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
        axis.replaceChildren();
        for (let time = Math.ceil(startMs / gap) * gap; time < endMs - least / 2; time += gap) {
            axis.appendChild(element("span", {}, momentText(time))).style.left = `${this.#shareOf(time) * width}px`;
        }
    }

    /** @param {number} time */
    #shareOf(time) {
        const { startMs, endMs } = this.#scene.content.timeline;
        return (time - startMs) / (endMs - startMs);
    }

    /** @param {{from: number, to: number}} range */
    #showRange({ from, to }) {
        this.#range.hidden = from === to;
        this.#range.style.left = `${100 * this.#shareOf(from)}%`;
        this.#range.style.right = `${100 - 100 * this.#shareOf(to)}%`;
    }

    /** @param {PointerEvent} event */
    #timeAt(event) {
        const { startMs, endMs } = this.#scene.content.timeline;
        const { left, width } = this.#area.getBoundingClientRect();
        return startMs + clamp((event.clientX - left) / width, 0, 1) * (endMs - startMs);
    }

    /** A click, even with a slip of the hand, chooses all of the time. @param {number} anchor @param {number} time */
    #rangeBetween(anchor, time) {
        const pixels = Math.abs(this.#shareOf(time) - this.#shareOf(anchor)) * this.#area.clientWidth;
        if (pixels < 3) return { from: 0, to: 0 };
        return rangeCovering(this.#scene.content, Math.min(anchor, time), Math.max(anchor, time));
    }

    /** @param {PointerEvent} event */
    #startDrag(event) {
        if (event.button !== 0) return;
        this.#anchorMs = this.#timeAt(event);
        this.#area.setPointerCapture(event.pointerId);
    }

    /** @param {PointerEvent} event */
    #drag(event) {
        if (this.#anchorMs !== undefined) this.#showRange(this.#rangeBetween(this.#anchorMs, this.#timeAt(event)));
    }

    /** @param {PointerEvent} event */
    #endDrag(event) {
        if (this.#anchorMs !== undefined) this.#change(this.#rangeBetween(this.#anchorMs, this.#timeAt(event)));
        this.#cancelDrag();
    }

    #cancelDrag() {
        this.#anchorMs = undefined;
        this.#showRange(this.#scene.view);
    }

    /** Arrows move the range, and with Shift its end alone. @param {KeyboardEvent} event */
    #press(event) {
        if ((event.key !== "ArrowLeft" && event.key !== "ArrowRight") || event.altKey) return;
        event.preventDefault();
        const { content, view } = this.#scene;
        const { startMs, endMs, stepMs } = content.timeline;
        const stride = Math.ceil((endMs - startMs) / stepMs / 20) * stepMs;
        const shift = event.key === "ArrowLeft" ? -stride : stride;
        if (view.from === view.to) return this.#change(rangeCovering(content, startMs, startMs + stride));
        const length = view.to - view.from;
        const from = event.shiftKey ? view.from : clamp(view.from + shift, startMs, endMs - length);
        const to = from + (event.shiftKey ? Math.max(length + shift, stepMs) : length);
        this.#change(rangeCovering(content, from, to));
    }
}
