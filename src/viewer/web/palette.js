// The canvases' colours, which style.css sets for each theme.
import { categories } from "./categories.js";
import { beforeAndAfter, ownBeforeAndAfter } from "./scene.js";

/** @import { Box } from "./boxes.js" */
/** @import { Scene } from "./scene.js" */

/** @param {string} name */
export function themeColour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** @param {string} from as #rrggbb @param {string} to @param {number} share of `to` */
function mixColours(from, to, share) {
    const channel = (/** @type {number} */ at) => {
        const [a, b] = [from, to].map((colour) => parseInt(colour.slice(at, at + 2), 16));
        return Math.round(a + (b - a) * share);
    };
    return `rgb(${channel(1)} ${channel(3)} ${channel(5)})`;
}

/** Shades tell neighbouring methods of one category apart. @returns {(box: Box) => string} */
function colourByCategory() {
    const paper = themeColour("paper");
    const shades = categories
        .map(({ style }) => themeColour(style))
        .map((colour) => [0, 0.16, 0.08, 0.24].map((share) => mixColours(colour, paper, share)));
    return (box) => shades[box.category][box.method & 3];
}

/**
 * By the change in self value, which is what noise is judged on. When inverted, that is a box's whole width.
 * @param {Scene} scene
 * @returns {(box: Box) => string}
 */
function colourByChange(scene) {
    const [grey, slower, faster] = ["other", "slower", "faster"].map(themeColour);
    const { differences } = scene.content;
    let largest = 1;
    for (const { before, after, isNoise } of differences.values()) {
        if (!isNoise) largest = Math.max(largest, Math.abs(after - before));
    }
    return (box) => {
        const { before, after } = scene.view.inverted
            ? beforeAndAfter(scene, box.total, box.companionTotal)
            : ownBeforeAndAfter(scene, box.node);
        if (before === after || (differences.get(box.leafMethod)?.isNoise ?? true)) return grey;
        const strength = Math.sqrt(Math.min(1, Math.abs(after - before) / largest));
        return mixColours(grey, after > before ? slower : faster, 0.3 + 0.7 * strength);
    };
}

/** Stripes to lay over an inlined frame, which keeps the colour of its code. @param {CanvasRenderingContext2D} context */
export function hatching(context) {
    const side = 8;
    const tile = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(side, side).getContext("2d"));
    tile.fillStyle = themeColour("paper");
    tile.globalAlpha = 0.4;
    for (let y = 0; y < side; y++) {
        for (const left of [side - y, -y]) tile.fillRect(left, y, 3, 1);
    }
    return /** @type {CanvasPattern} */ (context.createPattern(tile.canvas, "repeat"));
}

/** @param {Scene} scene */
export function boxColours(scene) {
    return scene.content.isDifference ? colourByChange(scene) : colourByCategory();
}
