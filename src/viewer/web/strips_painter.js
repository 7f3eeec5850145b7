// Paints the CPU use of each thread, under that of all of them if there are several.
import { clamp, freshContext } from "./dom.js";
import { themeColour } from "./palette.js";

/** @import { Scene } from "./scene.js" */

const laneHeight = 20;
// As ../packing.cpp writes it. Short bins can be fuller, since a sample counts where it ends.
const fullBin = 127;

/** @param {Int32Array[]} strips @param {number} binsPerBar */
function barsOf(strips, binsPerBar) {
    const bars = new Float64Array(Math.ceil(strips[0].length / binsPerBar));
    for (const bins of strips) bins.forEach((amount, bin) => (bars[Math.floor(bin / binsPerBar)] += amount));
    return bars;
}

/** Not the very highest, or one spike would flatten the rest. @param {Float64Array} bars */
function usualPeak(bars) {
    const heights = bars.filter((amount) => amount > 0).sort();
    return heights[Math.floor(heights.length * 0.98)];
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {number} width */
export function paintStrips(canvas, { content: { lanes, timeline }, selection }, width) {
    const rows = lanes.map((lane, i) => ({ members: [lane], isChosen: selection.lanes[i] }));
    if (lanes.length > 1) rows.unshift({ members: lanes, isChosen: selection.lanes.every(Boolean) });

    const context = freshContext(canvas, width, rows.length * laneHeight);
    const [track, user, kernel] = ["panel", "strip", "kernel"].map(themeColour);
    // Bars of a few bins each even out the kernel's coarse tick.
    const binsPerBar = Math.ceil((timeline.binCount * 3) / Math.max(width, 1));
    const leftOf = (/** @type {number} */ bar) => Math.round((bar * binsPerBar * width) / timeline.binCount);
    rows.forEach(({ members, isChosen }, row) => {
        const all = barsOf(
            members.map((lane) => lane.cpu),
            binsPerBar,
        );
        const inKernel = barsOf(
            members.map((lane) => lane.kernel),
            binsPerBar,
        );
        const full = members.length > 1 ? usualPeak(all) : fullBin * binsPerBar;
        const bottom = (row + 1) * laneHeight - 1;
        context.globalAlpha = isChosen ? 1 : 0.3;
        context.fillStyle = track;
        context.fillRect(0, bottom, width, 2 - laneHeight);
        all.forEach((amount, bar) => {
            if (amount === 0) return;
            const height = clamp(amount / full, 0.08, 1) * (laneHeight - 2);
            const barWidth = leftOf(bar + 1) - leftOf(bar);
            context.fillStyle = user;
            context.fillRect(leftOf(bar), bottom, barWidth, -height);
            context.fillStyle = kernel;
            context.fillRect(leftOf(bar), bottom, barWidth, (-height * inKernel[bar]) / amount);
        });
    });
}
