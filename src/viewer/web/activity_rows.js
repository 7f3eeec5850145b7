// The timeline's rows for what the runtime did: GC pauses, JIT time and the live heap.
import { clamp } from "./dom.js";
import { changeText, countText, momentText, percentText, valueText } from "./quantities.js";
import { heightsOf } from "./strips_painter.js";

/** @import { Content } from "./content.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Row } from "./strips_painter.js" */
/** @typedef {Content["activity"]["pauses"][number]} Pause */

const nsPerMs = 1e6;

/** @param {Content} content @param {number} timeMs */
function binAt({ timeline: { startMs, binMs, binCount } }, timeMs) {
    return clamp(Math.floor((timeMs - startMs) / binMs), 0, binCount - 1);
}

/** The values of the bins in the chosen range. @param {Scene} scene @param {Float64Array} values */
function inRange({ content, view: { from, to } }, values) {
    return from === to ? values : values.subarray(binAt(content, from), binAt(content, to - 0.5) + 1);
}

/** @param {Float64Array} values */
function sumOf(values) {
    return values.reduce((sum, value) => sum + value, 0);
}

/** The longest pause within `slackMs` of a time. @param {Pause[]} pauses @param {number} timeMs @param {number} slackMs */
function describePause(pauses, timeMs, slackMs) {
    const near = pauses.filter(
        ({ startNs, lengthNs }) =>
            startNs / nsPerMs <= timeMs + slackMs && (startNs + lengthNs) / nsPerMs >= timeMs - slackMs,
    );
    const [longest] = near.sort((a, b) => b.lengthNs - a.lengthNs);
    if (!longest) return undefined;
    const facts = [
        ["Generation", `${longest.generation}${longest.isBackground ? ", background" : ""}`],
        ["Reason", longest.reason],
        ["Length", valueText(longest.lengthNs, "ns")],
        ["At", momentText(longest.startNs / nsPerMs)],
        ["Process", longest.process],
    ];
    const others = near.reduce((sum, pause) => sum + pause.others + 1, -1);
    const othersNs = near.reduce((sum, pause) => sum + pause.othersNs + pause.lengthNs, -longest.lengthNs);
    if (others > 0) facts.push(["Close by", `${countText(others)} more, ${valueText(othersNs, "ns")} in all`]);
    return { title: `Pause for GC ${longest.number}`, facts: facts.filter(([, text]) => text !== "") };
}

/** @param {Scene} scene @returns {Row} */
function pauseRow(scene) {
    const { activity, timeline } = scene.content;
    const paused = inRange(scene, activity.pausedNs);
    const hasRange = scene.view.from !== scene.view.to;
    const recordedNs = hasRange ? sumOf(inRange(scene, activity.recordedNs)) : activity.allRecordedNs;
    const share = percentText(sumOf(paused), recordedNs);
    const binOf = (/** @type {number} */ ns) => (ns / nsPerMs - timeline.startMs) / timeline.binMs;
    return {
        label: "GC pauses",
        figure: `${valueText(sumOf(paused), "ns")}, ${share}`,
        isChosen: true,
        // Bars are the share of the time, so that many short pauses do not pass for one long one.
        paint(painter) {
            const recorded = painter.barsOf([activity.recordedNs]);
            painter.fillBars(
                "gc-jit",
                painter.barsOf([activity.pausedNs]).map((ns, bar) => ns && clamp(ns / recorded[bar], 0.2, 1)),
            );
            for (const { startNs, lengthNs, isAnyFull } of activity.pauses) {
                if (isAnyFull) painter.fill("full-gc", binOf(startNs), binOf(startNs + lengthNs), 1, 1);
            }
        },
        describe: (timeMs, slackMs) => describePause(activity.pauses, timeMs, slackMs),
    };
}

/** @param {Scene} scene @returns {Row} */
function jitRow(scene) {
    const { content } = scene;
    const { compilingNs, compiledMethods } = content.activity;
    const { startMs, binMs } = content.timeline;
    return {
        label: "JIT",
        figure: valueText(sumOf(inRange(scene, compilingNs)), "ns"),
        isChosen: true,
        paint: (painter) => painter.fillBars("gc-jit", heightsOf(painter.barsOf([compilingNs]), binMs * nsPerMs)),
        describe(timeMs, slackMs) {
            const [first, end] = [binAt(content, timeMs - slackMs), binAt(content, timeMs + slackMs) + 1];
            const [time, methods] = [compilingNs, compiledMethods].map((values) => sumOf(values.subarray(first, end)));
            if (time === 0) return undefined;
            const facts = [
                ["Compiling", valueText(time, "ns")],
                ["Methods", countText(methods)],
                ["From", `${momentText(startMs + first * binMs)} to ${momentText(startMs + end * binMs)}`],
            ];
            return { title: "JIT", facts };
        },
    };
}

/** @param {Scene} scene @returns {Row} */
function heapRow(scene) {
    const { content, view } = scene;
    const { liveBytes, firstLiveBytes, peakLiveBytes: peak, lastLiveBytes } = content.activity;
    const beforeRange = liveBytes[binAt(content, view.from) - 1] ?? firstLiveBytes;
    const growth = (inRange(scene, liveBytes).at(-1) ?? 0) - beforeRange;
    return {
        label: "Live heap",
        figure: view.from === view.to ? valueText(lastLiveBytes, "bytes") : changeText(growth, "bytes"),
        isChosen: true,
        paint: (painter) =>
            heightsOf(liveBytes, peak).forEach((height, bin) => painter.fill("type", bin, bin + 1, height)),
        describe(timeMs) {
            const bin = binAt(content, timeMs);
            const facts = [
                ["Alive", valueText(liveBytes[bin], "bytes")],
                ["At", momentText(content.timeline.startMs + (bin + 1) * content.timeline.binMs)],
                ["Peak", valueText(peak, "bytes")],
            ];
            return { title: "Allocated while recording, and not yet collected", facts };
        },
    };
}

/** Only those that the recording has something for. @param {Scene} scene */
export function activityRows(scene) {
    const { pausedNs, compilingNs, liveBytes } = scene.content.activity;
    return [
        ...(pausedNs.length > 0 ? [pauseRow(scene)] : []),
        ...(compilingNs.length > 0 ? [jitRow(scene)] : []),
        ...(liveBytes.length > 0 ? [heapRow(scene)] : []),
    ];
}
