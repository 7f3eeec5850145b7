// The cells that the tables are made of.
import { categories } from "./categories.js";
import { element } from "./dom.js";
import { partsOfName } from "./names.js";
import { exactText, percentText, valueText } from "./quantities.js";

/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {number} method */
export function nameCell({ content }, method) {
    const name = content.names[method];
    const style = categories[content.categories[method]].style + (content.inlined[method] ? " inlined" : "");
    const swatch = element("i", { className: `swatch ${style}` });
    const { place, type, method: member, parameters } = partsOfName(name);
    const parts = Object.entries({ place, member: type + member, parameters }).map(([className, text]) =>
        element("span", { className }, text),
    );
    return element("td", { className: "name", title: name }, content.isDifference ? "" : swatch, ...parts);
}

/** The exact value is in its tooltip. @param {number} value @param {string} unit @param {string} text */
export function valueCell(value, unit, text = valueText(value, unit)) {
    return element("td", { title: exactText(value, unit) }, element("data", { value: String(value) }, text));
}

/** With a bar for its share. @param {number} value @param {string} unit @param {number} whole */
export function shareCell(value, unit, whole) {
    const cell = valueCell(value, unit);
    cell.className = "bar";
    cell.style.setProperty("--share", `${(100 * value) / (whole || 1)}%`);
    cell.append(element("small", {}, percentText(value, whole)));
    return cell;
}
