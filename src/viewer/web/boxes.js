// The boxes of a flame graph. They are made only when looked at: a whole inverted tree could be thousands of times
// the size of the profile.
import { Category } from "./categories.js";

/** @import { Sums } from "./sums.js" */
/** @import { Tree } from "./tree.js" */

/**
 * @typedef {object} Box
 * @property {Box | undefined} parent
 * @property {number} depth
 * @property {number} method -1 for the root
 * @property {number} leafMethod when inverted, the method whose callers these are
 * @property {number} category
 * @property {number} node the box's node; when inverted, one of the leaves whose stacks pass through it
 * @property {number} start the sum of all that is to its left
 * @property {number} total
 * @property {number} companionTotal
 * @property {number[]} pairs when inverted: a leaf, then the node of its stack that is next to be shown, and so on
 * @property {Box[]} [children]
 */

export class Boxes {
    /**
     * @param {Tree} tree
     * @param {Sums} sums
     * @param {Sums} companion a second value that boxes carry
     * @param {boolean} inverted
     */
    constructor(tree, sums, companion, inverted) {
        this.tree = tree;
        this.sums = sums;
        this.companion = companion;
        this.inverted = inverted;
        this.root = this.#boxUnder(undefined, 0, 0);
        this.root.total = sums.total[0];
        this.root.companionTotal = companion.total[0];
        for (let node = 1; inverted && node < tree.size; node++) {
            if (sums.self[node] + companion.self[node] > 0) this.root.pairs.push(node, node);
        }
    }

    /** Largest first. @param {Box} box */
    childrenOf(box) {
        if (box.children) return box.children;
        const children = (this.inverted ? this.#callersOf(box) : this.#calleesOf(box))
            .filter((child) => child.total > 0)
            .sort((a, b) => b.total - a.total || a.method - b.method);
        let start = box.start;
        for (const child of children) {
            child.start = start;
            start += child.total;
        }
        box.pairs = [];
        return (box.children = children);
    }

    /**
     * The box that a `node` and `depth` were taken from, or as near to it as these sums reach.
     * @param {number} node
     * @param {number} depth
     */
    find(node, depth) {
        const methods = node < this.tree.size ? this.tree.methodsAbove(node) : [];
        let box = this.root;
        for (const method of (this.inverted ? methods : methods.reverse()).slice(0, depth)) {
            const child = this.childrenOf(box).find((each) => each.method === method);
            if (!child) break;
            box = child;
        }
        return box;
    }

    /**
     * @param {Box | undefined} parent
     * @param {number} shown the node whose method the box shows
     * @param {number} node
     * @returns {Box}
     */
    #boxUnder(parent, shown, node) {
        return {
            parent,
            depth: parent ? parent.depth + 1 : 0,
            method: parent ? this.tree.method[shown] : -1,
            leafMethod: parent ? this.tree.method[node] : -1,
            category: parent ? this.tree.category[shown] : Category.other,
            node,
            start: 0,
            total: 0,
            companionTotal: 0,
            pairs: [],
            children: undefined,
        };
    }

    /** @param {Box} box */
    #calleesOf(box) {
        return this.tree.childrenOf(box.node).map((node) => {
            const callee = this.#boxUnder(box, node, node);
            callee.total = this.sums.total[node];
            callee.companionTotal = this.companion.total[node];
            return callee;
        });
    }

    /** @param {Box} box */
    #callersOf(box) {
        /** @type {Map<number, Box>} */
        const callers = new Map();
        for (let i = 0; i < box.pairs.length; i += 2) {
            const leaf = box.pairs[i];
            const shown = box.pairs[i + 1];
            let caller = callers.get(this.tree.method[shown]);
            if (!caller) callers.set(this.tree.method[shown], (caller = this.#boxUnder(box, shown, leaf)));
            // Native code is the GC's or the JIT's only if it is so on every stack.
            caller.category = Math.min(caller.category, this.tree.category[shown]);
            caller.total += this.sums.self[leaf];
            caller.companionTotal += this.companion.self[leaf];
            if (this.tree.parent[shown] !== 0) caller.pairs.push(leaf, this.tree.parent[shown]);
        }
        return [...callers.values()];
    }
}
