// All that is drawn, worked out from the content and the view. A part is kept until what it depends on changes.
import { Boxes } from "./boxes.js";
import { Category } from "./categories.js";
import { siteSums } from "./lines.js";
import { matchNames } from "./search.js";
import { categorySums, chargedSums, methodSums, nodeSums, sumThrough } from "./sums.js";
import { managedTree, wholeTree } from "./tree.js";

/** @import { Content } from "./content.js" */
/** @import { View } from "./view.js" */
/** @typedef {ReturnType<typeof sceneOf>} Scene */

export class Memo {
    /** @type {Map<string, {inputs: unknown[], value: unknown}>} */
    #parts = new Map();

    /**
     * Runs `make`, unless it last ran with these inputs.
     * @template T
     * @param {string} name
     * @param {unknown[]} inputs
     * @param {() => T} make
     */
    keep(name, inputs, make) {
        const kept = this.#parts.get(name);
        if (!kept || inputs.some((input, i) => input !== kept.inputs[i])) {
            this.#parts.set(name, { inputs, value: make() });
        }
        return /** @type {T} */ (this.#parts.get(name)?.value);
    }
}

/** @param {Content} content @param {View} view */
function selectionOf({ lanes, timeline }, { thread, from, to }) {
    const chosen = Number(thread.slice(1));
    return {
        lanes: lanes.map(
            (lane, i) => thread === "" || i === chosen || (thread[0] === "p" && lane.process === lanes[chosen].process),
        ),
        fromStep: from < to ? (from - timeline.startMs) / timeline.stepMs : 0,
        toStep: from < to ? (to - timeline.startMs) / timeline.stepMs : Infinity,
    };
}

/** @param {Content} content @param {View} view @param {Memo} memo */
export function sceneOf(content, view, memo) {
    const { columns, isDifference } = content;
    const column = columns.find((each) => each.name === view.metric) ?? columns[0];
    // What is shown beside the metric: a trace's calls, or the other side of a difference.
    const companionColumn = columns.find((each) => (isDifference ? each !== column : each.name === "calls"));

    const tree = view.managed
        ? memo.keep("managed tree", [], () => managedTree(content))
        : memo.keep("whole tree", [], () => wholeTree(content));
    const selection = memo.keep("selection", [view.thread, view.from, view.to], () => selectionOf(content, view));
    const figures = memo.keep("figures", [tree, selection, column], () => {
        const nodes = nodeSums(content, tree, column, selection);
        const companion = nodeSums(content, tree, companionColumn, selection);
        return {
            nodes,
            companion,
            total: nodes.total[0],
            methods: methodSums(tree, nodes, content.names.length),
            companionOfMethods: methodSums(tree, companion, content.names.length),
            charged: column.isCharged ? chargedSums(content, tree, column, selection) : undefined,
            categoryTotals: categorySums(content, tree, nodes),
        };
    });
    const { nodes, companion } = figures;
    const boxes = memo.keep("boxes", [nodes, view.inverted], () => new Boxes(tree, nodes, companion, view.inverted));
    const matches = memo.keep("matches", [tree, view.search], () => matchNames(content.names, view.search));
    return {
        ...figures,
        content,
        view,
        tree,
        selection,
        boxes,
        matches,
        unit: column.unit,
        // Made when first asked for: only tooltips and a selected method need them.
        sites: () => memo.keep("sites", [nodes], () => siteSums(content, tree, column, selection)),
        hasCalls: !isDifference && companionColumn !== undefined,
        zoomed: memo.keep("zoomed", [boxes, view.node, view.depth], () => boxes.find(view.node, view.depth)),
        matched: memo.keep("matched", [nodes, matches], () => (matches ? sumThrough(tree, nodes, matches) : 0)),
        selected: view.method === "" ? -1 : content.names.indexOf(view.method),
    };
}

/**
 * For a difference: puts a value and its companion in the order of time.
 * @param {Scene} scene
 * @param {number} value
 * @param {number} companion
 */
export function beforeAndAfter(scene, value, companion) {
    return scene.view.metric === "after" ? { before: companion, after: value } : { before: value, after: companion };
}

/**
 * For a difference: a node's self values, with those of the types that it allocates or throws.
 * @param {Scene} scene
 * @param {number} node
 */
export function ownBeforeAndAfter(scene, node) {
    const { tree, nodes, companion } = scene;
    const own = [node, ...tree.childrenOf(node).filter((child) => tree.category[child] === Category.type)];
    const [value, other] = [nodes, companion].map(({ self }) => own.reduce((sum, each) => sum + self[each], 0));
    return beforeAndAfter(scene, value, other);
}
