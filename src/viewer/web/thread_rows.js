// The timeline's rows for the threads that have any of the metric, under one for all of them if there are several.
import { stripStyleOf } from "./metrics.js";
import { heightsOf, usualPeak } from "./strips_painter.js";
import { laneSums } from "./sums.js";

/** @import { Scene } from "./scene.js" */
/** @import { Row, RowPainter } from "./strips_painter.js" */

// As ../packing.cpp writes it. Short bins can be fuller, since a CPU sample counts where it ends.
const fullBin = 127;

/** @param {Scene} scene @returns {Row[]} */
export function threadRows({ content, view, selection }) {
    const { lanes, strips, columns } = content;
    const style = stripStyleOf(view.metric);
    const column = columns.find(({ name }) => name === style.whole);
    const wholes = strips.get(style.whole);
    if (!column || !wholes) return [];
    const parts = strips.get(style.part ?? "");
    const sums = laneSums(content, column);
    const shown = [...lanes.keys()].filter((i) => sums[i] > 0 || view.thread === `t${i}`);
    shown.sort((a, b) => sums[b] - sums[a]);

    // Threads share one scale, and bytes and counts have no natural one.
    let full = column.unit === "ns" ? fullBin : 0;
    const fullOfOne = (/** @type {RowPainter} */ painter) =>
        (full ||= usualPeak(...shown.map((i) => painter.barsOf([wholes[i]]))));
    /** @param {RowPainter} painter @param {number[]} members */
    const paint = (painter, members) => {
        const bars = painter.barsOf(members.map((i) => wholes[i]));
        const heights = heightsOf(bars, members.length > 1 ? usualPeak(bars) : fullOfOne(painter));
        painter.fillBars(style.colour, heights);
        if (!parts || !style.partColour) return;
        const inPart = painter.barsOf(members.map((i) => parts[i]));
        painter.fillBars(
            style.partColour,
            heights.map((height, bar) => (height * inPart[bar]) / bars[bar]),
        );
    };

    const hasProcesses = lanes.some((lane) => lane.process !== "" && lane.process !== lanes[0].process);
    /** @type {Row[]} */
    const rows = shown.map((i) => ({
        label: hasProcesses && lanes[i].process !== "" ? `${lanes[i].process} · ${lanes[i].label}` : lanes[i].label,
        thread: `t${i}`,
        isChosen: selection.lanes[i],
        paint: (painter) => paint(painter, [i]),
    }));
    if (rows.length < 2) return rows;
    const isChosen = selection.lanes.every(Boolean);
    return [{ label: "All threads", thread: "", isChosen, paint: (painter) => paint(painter, shown) }, ...rows];
}
