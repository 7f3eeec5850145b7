// The findings that open the page. Each turns the page to the metric and the method that show it.
import { byId, element } from "./dom.js";
import { zoomedOut } from "./view.js";

/** @import { Content } from "./content.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Change } from "./view.js" */

/** A service's stacks are so deep that the method would be out of sight. @param {Scene} scene @param {string} name */
function zoomToHeaviest({ content, tree, nodes }, name) {
    const methods = [name, `${name} [inlined]`].map((each) => content.names.indexOf(each));
    let node = 0;
    for (let each = 1, largest = 0; each < tree.size; each++) {
        if (nodes.total[each] > largest && methods.includes(tree.method[each])) largest = nodes.total[(node = each)];
    }
    return { node, depth: tree.methodsAbove(node).length, method: node === 0 ? "" : content.names[tree.method[node]] };
}

/** @param {() => Scene} currentScene @param {Content["findings"][number]} finding @param {Change} change */
function findingItem(currentScene, { title, text, command, method, metric }, change) {
    const onclick = () => {
        const { content, view } = currentScene();
        const shown = content.columns.some(({ name }) => name === metric) ? metric : view.metric;
        change({ ...zoomedOut, metric: shown, inverted: false, thread: "", from: 0, to: 0, search: "" });
        change(zoomToHeaviest(currentScene(), method));
    };
    const button = element("button", { onclick, title: "Show it in the graph" }, title);
    const words = element("details", {}, element("summary", {}, text), element("code", {}, command));
    return element("li", {}, button, words);
}

/** @param {() => Scene} currentScene @param {Change} change */
export function showFindings(currentScene, change) {
    const items = currentScene().content.findings.map((finding) => findingItem(currentScene, finding, change));
    byId("findings", HTMLElement).append(...items);
}
