// The call tree. Node 0 is the root, and a node comes after its parent, so loops do the work of recursion.
import { Category } from "./categories.js";

/** @import { Content } from "./content.js" */

export class Tree {
    /**
     * @param {Content} content
     * @param {Int32Array} parent
     * @param {Int32Array} method
     * @param {Int32Array} nodeOfStack where each of the content's stacks is in this tree
     */
    constructor(content, parent, method, nodeOfStack) {
        this.size = parent.length;
        this.parent = parent;
        this.method = method;
        this.nodeOfStack = nodeOfStack;
        this.category = new Uint8Array(this.size).fill(Category.other);
        const entersGc = content.names.map((name) => name.startsWith("System.GC."));
        for (let node = 1; node < this.size; node++) {
            const above = parent[node];
            const own = content.categories[method[node]];
            // What the GC or the JIT calls is their work, be it memset.
            const servesRuntime =
                this.category[above] === Category.gcAndJit || (above !== 0 && entersGc[method[above]]);
            this.category[node] = own === Category.native && servesRuntime ? Category.gcAndJit : own;
        }

        // In depth-first order, a node and all under it are the `extent[node]` places from `place[node]` on.
        this.extent = new Int32Array(this.size).fill(1);
        for (let node = this.size - 1; node > 0; node--) this.extent[parent[node]] += this.extent[node];
        this.place = new Int32Array(this.size);
        this.nodeAt = new Int32Array(this.size);
        const taken = new Int32Array(this.size).fill(1);
        for (let node = 1; node < this.size; node++) {
            this.place[node] = this.place[parent[node]] + taken[parent[node]];
            this.nodeAt[this.place[node]] = node;
            taken[parent[node]] += this.extent[node];
        }
    }

    /** @param {number} node */
    childrenOf(node) {
        const children = [];
        const end = this.place[node] + this.extent[node];
        for (let at = this.place[node] + 1; at < end; at += this.extent[this.nodeAt[at]])
            children.push(this.nodeAt[at]);
        return children;
    }

    /** The methods of a node's stack, leaf first. @param {number} node */
    methodsAbove(node) {
        const methods = [];
        for (; node !== 0; node = this.parent[node]) methods.push(this.method[node]);
        return methods;
    }
}

/** @param {Content} content */
export function wholeTree(content) {
    const { parent, method } = content.stacks;
    const nodeOfStack = parent.map((_, stack) => stack);
    return new Tree(content, parent, method, nodeOfStack);
}

/** @param {Content} content @param {string} name @param {number} category */
function findOrAddMethod(content, name, category) {
    if (!content.names.includes(name)) {
        content.names.push(name);
        const grown = new Int32Array(content.names.length).fill(category);
        grown.set(content.categories);
        content.categories = grown;
    }
    return content.names.indexOf(name);
}

/**
 * As --managed-only: other frames count for the nearest managed caller, or for `[native]` if there is none.
 * A type stays as the leaf.
 * @param {Content} content
 */
export function managedTree(content) {
    const native = findOrAddMethod(content, "[native]", Category.native);
    const truncated = content.names.indexOf("[truncated]");
    const keptCategories = [Category.own, Category.framework, Category.type];

    const parents = [0];
    const methods = [0];
    /** @type {Map<number, number>} */
    const nodes = new Map();
    const childOf = (/** @type {number} */ parent, /** @type {number} */ method) => {
        const key = parent * content.names.length + method;
        if (!nodes.has(key)) {
            nodes.set(key, parents.length);
            parents.push(parent);
            methods.push(method);
        }
        return nodes.get(key) ?? 0;
    };

    const { parent, method } = content.stacks;
    const nearest = new Int32Array(parent.length);
    for (let stack = 1; stack < parent.length; stack++) {
        const stays = keptCategories.includes(content.categories[method[stack]]) || method[stack] === truncated;
        nearest[stack] = stays ? childOf(nearest[parent[stack]], method[stack]) : nearest[parent[stack]];
    }
    const allNative = childOf(0, native);
    const nodeOfStack = nearest.map((node) => (node !== 0 && methods[node] !== truncated ? node : allNative));
    return new Tree(content, Int32Array.from(parents), Int32Array.from(methods), nodeOfStack);
}
