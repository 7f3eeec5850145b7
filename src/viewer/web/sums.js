// Adds up samples: for each node, each method, each category and each call.
import { categories } from "./categories.js";

/** @import { Column, Content } from "./content.js" */
/** @import { Tree } from "./tree.js" */
/** @typedef {{self: Float64Array, total: Float64Array}} Sums */
/** @typedef {{lanes: boolean[], fromStep: number, toStep: number}} Selection */
/** @typedef {{method: number, total: number, calls: number}} Neighbour */

/**
 * @param {Content} content
 * @param {Tree} tree
 * @param {Column | undefined} column without one, all sums are 0
 * @param {Selection} selection
 * @returns {Sums}
 */
export function nodeSums({ cells }, tree, column, { lanes, fromStep, toStep }) {
    const self = new Float64Array(tree.size);
    for (let i = 0; column && i < column.values.length; i++) {
        if (!lanes[cells.lane[i]] || cells.step[i] < fromStep || cells.step[i] >= toStep) continue;
        self[tree.nodeOfStack[cells.stack[i]]] += column.values[i];
    }
    const total = self.slice();
    for (let node = tree.size - 1; node > 0; node--) total[tree.parent[node]] += total[node];
    return { self, total };
}

/**
 * A sample counts once in a method's total, however often the method is on its stack.
 * @param {Tree} tree
 * @param {Sums} nodes
 * @param {number} methodCount
 * @returns {Sums}
 */
export function methodSums(tree, nodes, methodCount) {
    const self = new Float64Array(methodCount);
    const total = new Float64Array(methodCount);
    const timesOnPath = new Int32Array(methodCount);
    tree.walk(
        (node) => {
            const method = tree.method[node];
            self[method] += nodes.self[node];
            if (timesOnPath[method]++ === 0) total[method] += nodes.total[node];
        },
        (node) => timesOnPath[tree.method[node]]--,
    );
    return { self, total };
}

/** @param {Tree} tree @param {Sums} nodes */
export function categorySums(tree, nodes) {
    const sums = categories.map(() => 0);
    for (let node = 0; node < tree.size; node++) sums[tree.category[node]] += nodes.self[node];
    return sums;
}

/**
 * The value of the samples that have any of the marked methods on their stacks.
 * @param {Tree} tree
 * @param {Sums} nodes
 * @param {boolean[]} marked
 */
export function sumThrough(tree, nodes, marked) {
    const through = new Uint8Array(tree.size);
    let sum = 0;
    for (let node = 1; node < tree.size; node++) {
        if (!through[tree.parent[node]] && !marked[tree.method[node]]) continue;
        through[node] = 1;
        sum += nodes.self[node];
    }
    return sum;
}

/**
 * A method's direct callers or callees, largest first. A call counts once for a sample.
 * @param {Tree} tree
 * @param {Sums} nodes
 * @param {Sums} calls
 * @param {number} target
 * @param {"callers" | "callees"} direction
 * @returns {Neighbour[]}
 */
export function neighboursOf(tree, nodes, calls, target, direction) {
    /** @type {Map<number, Neighbour & {timesOnPath: number}>} */
    const found = new Map();
    const callInto = (/** @type {number} */ callee) => {
        const caller = tree.parent[callee];
        if (caller === 0 || tree.method[direction === "callers" ? callee : caller] !== target) return undefined;
        const method = tree.method[direction === "callers" ? caller : callee];
        if (!found.has(method)) found.set(method, { method, total: 0, calls: 0, timesOnPath: 0 });
        return found.get(method);
    };
    tree.walk(
        (node) => {
            const call = callInto(node);
            if (call && call.timesOnPath++ === 0) call.total += nodes.total[node];
            if (call) call.calls += calls.self[node];
        },
        (node) => {
            const call = callInto(node);
            if (call) call.timesOnPath--;
        },
    );
    return [...found.values()].filter((call) => call.total + call.calls > 0).sort((a, b) => b.total - a.total);
}
