// Adds up samples: for each node, each method, each category and each call.
import { Category, categories } from "./categories.js";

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
    const countedUntil = new Int32Array(methodCount);
    for (let at = 1; at < tree.size; at++) {
        const node = tree.nodeAt[at];
        const method = tree.method[node];
        self[method] += nodes.self[node];
        if (at < countedUntil[method]) continue;
        total[method] += nodes.total[node];
        countedUntil[method] = at + tree.extent[node];
    }
    return { self, total };
}

/**
 * A type is no code, so its value counts for what allocated or threw it as well.
 * @param {Content} content
 * @param {Tree} tree
 * @param {Sums} nodes
 */
export function categorySums(content, tree, nodes) {
    const sums = categories.map(() => 0);
    let inlined = 0;
    for (let node = 0; node < tree.size; node++) {
        const value = nodes.self[node];
        const code = tree.category[node] === Category.type ? tree.parent[node] : node;
        if (code !== node) sums[Category.type] += value;
        sums[tree.category[code]] += value;
        if (code !== 0 && content.inlined[tree.method[code]]) inlined += value;
    }
    return { sums, inlined };
}

/**
 * For each method, the value that it asked for itself or through the framework, as `clrscope report` lists it.
 * @param {Content} content
 * @param {Tree} tree
 * @param {Column} column
 * @param {Selection} selection
 */
export function chargedSums({ cells, stacks, names }, tree, column, { lanes, fromStep, toStep }) {
    const sums = new Float64Array(names.length);
    for (let i = 0; i < column.values.length; i++) {
        if (!lanes[cells.lane[i]] || cells.step[i] < fromStep || cells.step[i] >= toStep) continue;
        sums[tree.method[tree.nodeOfStack[stacks.charged[cells.stack[i]]]]] += column.values[i];
    }
    return sums;
}

/** @param {Content} content @param {Column} column */
export function laneSums({ cells, lanes }, column) {
    const sums = new Float64Array(lanes.length);
    for (let i = 0; i < column.values.length; i++) sums[cells.lane[i]] += column.values[i];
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
    /** @type {Map<number, Neighbour & {countedUntil: number}>} */
    const found = new Map();
    const own = [];
    for (let node = tree.method.indexOf(target, 1); node > 0; node = tree.method.indexOf(target, node + 1))
        own.push(node);
    const callees =
        direction === "callers"
            ? own.filter((node) => tree.parent[node] !== 0)
            : own.flatMap((node) => tree.childrenOf(node));
    for (const at of Int32Array.from(callees, (node) => tree.place[node]).sort()) {
        const callee = tree.nodeAt[at];
        const method = tree.method[direction === "callers" ? tree.parent[callee] : callee];
        const call = found.get(method) ?? { method, total: 0, calls: 0, countedUntil: 0 };
        found.set(method, call);
        call.calls += calls.self[callee];
        if (at < call.countedUntil) continue;
        call.total += nodes.total[callee];
        call.countedUntil = at + tree.extent[callee];
    }
    return [...found.values()].filter((call) => call.total + call.calls > 0).sort((a, b) => b.total - a.total);
}
