// Adds up samples by line of source. Site and SourceLine in ../content.h say what these lists are.
import { Category } from "./categories.js";

/** @import { Column, Content } from "./content.js" */
/** @import { Selection, Sums } from "./sums.js" */
/** @import { Tree } from "./tree.js" */
/** @typedef {{line: number, self: number, total: number}} LineSum */

/** @param {Content} content @param {number} line */
export function lineText({ files, lines }, line) {
    return `${files[lines.file[line]]}:${lines.number[line]}`;
}

/**
 * @param {Content} content
 * @param {Tree} tree
 * @param {Column} column
 * @param {Selection} selection
 * @returns {Sums}
 */
export function siteSums({ cells, sites }, tree, column, { lanes, fromStep, toStep }) {
    const self = new Float64Array(sites.parent.length);
    for (let i = 0; i < cells.site.length; i++) {
        if (lanes[cells.lane[i]] && cells.step[i] >= fromStep && cells.step[i] < toStep)
            self[cells.site[i]] += column.values[i];
    }
    const total = self.slice();
    for (let site = self.length - 1; site > 0; site--) {
        const parent = sites.parent[site];
        total[parent] += total[site];
        if (sites.line[site] !== 0) continue;
        // A leaf that "Managed only" hides is its caller's own value, and so is the type that a line allocates or throws.
        const leaf = tree.nodeOfStack[sites.stack[site]];
        const owner = tree.category[leaf] === Category.type ? tree.parent[leaf] : leaf;
        if (owner === tree.nodeOfStack[sites.stack[parent]]) self[parent] += self[site];
    }
    return { self, total };
}

/** @param {Map<number, LineSum>} found @param {number} line */
function sumOfLine(found, line) {
    const sum = found.get(line) ?? { line, self: 0, total: 0 };
    found.set(line, sum);
    return sum;
}

/** @param {Map<number, LineSum>} found */
function hottestFirst(found) {
    return [...found.values()].filter(({ total }) => total > 0).sort((a, b) => b.total - a.total || a.line - b.line);
}

/**
 * A sample counts once in a line's total, however often recursion passes that line.
 * @param {Content} content
 * @param {Sums} sums of the sites
 * @param {number} method
 */
export function linesOfMethod({ sites, lines }, sums, method) {
    /** @type {Map<number, LineSum>} */
    const found = new Map();
    const lastInMethod = new Int32Array(sites.parent.length);
    for (let site = 1; site < lastInMethod.length; site++) {
        const line = sites.line[site];
        let above = (lastInMethod[site] = lastInMethod[sites.parent[site]]);
        if (line === 0 || lines.method[line] !== method) continue;
        lastInMethod[site] = site;
        while (above !== 0 && sites.line[above] !== line) above = lastInMethod[sites.parent[above]];
        const sum = sumOfLine(found, line);
        sum.self += sums.self[site];
        if (above === 0) sum.total += sums.total[site];
    }
    return hottestFirst(found);
}

/**
 * @param {Content} content
 * @param {Tree} tree
 * @param {Sums} sums of the sites
 * @param {number} node
 */
export function linesOfNode({ sites }, tree, sums, node) {
    /** @type {Map<number, LineSum>} */
    const found = new Map();
    for (let site = 1; site < sites.line.length; site++) {
        if (sites.line[site] === 0 || tree.nodeOfStack[sites.stack[site]] !== node) continue;
        const sum = sumOfLine(found, sites.line[site]);
        sum.self += sums.self[site];
        sum.total += sums.total[site];
    }
    return hottestFirst(found);
}
