// Paints the rows of the timeline.
import { clamp, freshContext } from "./dom.js";
import { themeColour } from "./palette.js";

/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {string} [figure] shown after the label
 * @property {string} [thread] what a click on the label chooses; none for a row that is no thread's
 * @property {boolean} isChosen
 * @property {(painter: RowPainter) => void} paint
 * @property {(timeMs: number, slackMs: number) => {title: string, facts: string[][]} | undefined} [describe]
 */

export const laneHeight = 20;
const tallestBar = laneHeight - 2;

/** Not the very highest, or one spike would flatten the rest. @param {Float64Array[]} rows */
export function usualPeak(...rows) {
    const heights = Float64Array.from(rows.flatMap((bars) => [...bars.filter((amount) => amount > 0)])).sort();
    return heights[Math.floor(heights.length * 0.98)];
}

export class RowPainter {
    #context;
    #width;
    #binCount;
    /** @type {Map<string, string>} */
    #colours = new Map();
    bottom = 0;

    /** @param {CanvasRenderingContext2D} context @param {number} width @param {number} binCount */
    constructor(context, width, binCount) {
        this.#context = context;
        this.#width = width;
        this.#binCount = binCount;
        // Bars of a few bins each even out the kernel's coarse tick.
        this.binsPerBar = Math.ceil((binCount * 3) / Math.max(width, 1));
    }

    /** The mean of each bar's bins, for all the strips together. @param {(Int32Array | Float64Array)[]} strips */
    barsOf(strips) {
        const { binsPerBar } = this;
        const bars = new Float64Array(Math.ceil(this.#binCount / binsPerBar));
        for (const bins of strips) {
            for (let bin = 0; bin < bins.length; bin++) bars[Math.floor(bin / binsPerBar)] += bins[bin];
        }
        return bars.map((sum, bar) => sum / Math.min(binsPerBar, this.#binCount - bar * binsPerBar));
    }

    /** @param {string} colour @param {Float64Array} shares of the row's height, for each bar */
    fillBars(colour, shares) {
        shares.forEach((share, bar) => this.fill(colour, bar * this.binsPerBar, (bar + 1) * this.binsPerBar, share));
    }

    /** @param {string} colour @param {number} fromBin @param {number} toBin @param {number} share of the row's height */
    fill(colour, fromBin, toBin, share, leastWidth = 0) {
        if (!(share > 0)) return;
        if (!this.#colours.has(colour)) this.#colours.set(colour, themeColour(colour));
        const [left, right] = [fromBin, toBin].map((bin) => Math.round((bin * this.#width) / this.#binCount));
        this.#context.fillStyle = this.#colours.get(colour) ?? "";
        const width = Math.max(right - left, leastWidth);
        this.#context.fillRect(Math.min(left, this.#width - leastWidth), this.bottom, width, -share * tallestBar);
    }
}

/** What is not 0 stays visible. @param {Float64Array} bars @param {number} full */
export function heightsOf(bars, full) {
    return bars.map((amount) => (amount === 0 ? 0 : clamp(amount / full, 0.08, 1)));
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Row[]} rows @param {number} width */
export function paintStrips(canvas, { content: { timeline } }, rows, width) {
    const context = freshContext(canvas, width, rows.length * laneHeight);
    const painter = new RowPainter(context, width, timeline.binCount);
    rows.forEach((row, i) => {
        painter.bottom = (i + 1) * laneHeight - 1;
        context.globalAlpha = row.isChosen ? 1 : 0.3;
        painter.fill("panel", 0, timeline.binCount, 1);
        row.paint(painter);
    });
}
