// Paints the rows of the flame graph that are in sight.
import { freshContext } from "./dom.js";
import { spellingsOf } from "./names.js";
import { boxColours, hatching, themeColour } from "./palette.js";
import { boxName } from "./tooltip.js";

/** @import { Box } from "./boxes.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{width: number, height: number, top: number}} Viewport */

export const rowHeight = 20;
const narrowestBox = 0.4;
const narrowestLabelled = 36;
const labelMargin = 4;

/**
 * The zoomed box and its callers fill the width.
 * @param {Scene} scene
 * @param {Box} box
 * @param {number} width
 */
export function spanOf({ zoomed }, box, width) {
    if (box.depth <= zoomed.depth) return { left: 0, width };
    const scale = width / zoomed.total;
    return { left: (box.start - zoomed.start) * scale, width: box.total * scale };
}

/** @param {Scene} scene @param {number} width */
function leastVisible(scene, width) {
    return (scene.zoomed.total * narrowestBox) / width;
}

/**
 * The boxes that are wide enough to see, by depth. It ends early if the graph does.
 * @param {Scene} scene
 * @param {number} width
 * @param {number} rowCount
 */
export function visibleRows(scene, width, rowCount) {
    const { boxes, zoomed } = scene;
    /** @type {Box[][]} */
    const rows = [];
    for (let box = zoomed.parent; box; box = box.parent) rows.push([box]);
    rows.reverse().push([zoomed]);
    const least = leastVisible(scene, width);
    while (rows.length < rowCount) {
        const row = [];
        for (const box of rows[rows.length - 1]) {
            for (const child of boxes.childrenOf(box)) {
                if (child.total < least) break;
                row.push(child);
            }
        }
        if (row.length === 0) break;
        rows.push(row);
    }
    return rows;
}

/** @param {CanvasRenderingContext2D} context @param {string} name @param {number} room */
function labelWithin(context, name, room) {
    const spellings = spellingsOf(name.slice(0, 1000));
    const shortest = spellings[spellings.length - 1];
    // Measuring is slow, and no name averages under 4 pixels a letter.
    const fitting = spellings.find((text) => 4 * text.length <= room && context.measureText(text).width <= room);
    if (fitting !== undefined) return fitting;
    const { width } = context.measureText(shortest);
    for (let length = Math.floor(shortest.length * Math.min(1, room / width)) - 1; length >= 2; length--) {
        const shortened = `${shortest.slice(0, length)}…`;
        if (context.measureText(shortened).width <= room) return shortened;
    }
    return "";
}

/**
 * A band for the children that are too narrow to draw. A gap would pass for the box's self value.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Box} box
 * @param {Viewport} viewport
 */
function paintNarrowChildren(context, scene, box, { width, top }) {
    const children = scene.boxes.childrenOf(box);
    const first = children.find((child) => child.total < leastVisible(scene, width));
    if (!first) return;
    const { left } = spanOf(scene, first, width);
    const last = spanOf(scene, children[children.length - 1], width);
    context.fillRect(left, first.depth * rowHeight - top, last.left + last.width - left, rowHeight - 1);
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene @param {Box[][]} rows @param {Viewport} viewport */
export function paintFlame(canvas, scene, rows, viewport) {
    const context = freshContext(canvas, viewport.width, viewport.height);
    const colourOf = boxColours(scene);
    const [ink, match] = ["ink", "match"].map(themeColour);
    const stripes = hatching(context);
    // In a difference, colour has a meaning already.
    const marksMatches = !scene.content.isDifference;
    context.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    context.textBaseline = "middle";
    context.strokeStyle = ink;

    const first = Math.floor(viewport.top / rowHeight);
    const end = first + Math.ceil(viewport.height / rowHeight) + 1;
    context.fillStyle = themeColour("line");
    context.globalAlpha = 0.5;
    for (const box of rows.slice(Math.max(first - 1, scene.zoomed.depth), end).flat()) {
        paintNarrowChildren(context, scene, box, viewport);
    }
    for (const box of rows.slice(first, end).flat()) {
        const { left, width } = spanOf(scene, box, viewport.width);
        const top = box.depth * rowHeight - viewport.top;
        const isMatch = scene.matches?.[box.method];
        const isFaded = scene.matches ? !isMatch : box.depth < scene.zoomed.depth;
        const inner = width > 3 ? width - 1 : width;
        context.globalAlpha = isFaded ? 0.4 : 1;
        context.fillStyle = isMatch && marksMatches ? match : colourOf(box);
        context.fillRect(left, top, inner, rowHeight - 1);
        if (scene.content.inlined[box.method]) {
            context.fillStyle = stripes;
            context.fillRect(left, top, inner, rowHeight - 1);
        }
        context.globalAlpha = isFaded ? 0.7 : 1;
        if (box.parent && box.method === scene.selected) {
            context.strokeRect(left + 0.5, top + 0.5, Math.max(inner - 1, 0), rowHeight - 2);
        }
        if (width < narrowestLabelled) continue;
        context.fillStyle = ink;
        const label = labelWithin(context, boxName(scene, box), width - 2 * labelMargin);
        context.fillText(label, left + labelMargin, top + rowHeight / 2);
    }
}
