// The keys that work anywhere on the page. body.html lists them for the reader.
import { byId } from "./dom.js";
import { zoomedOut } from "./view.js";

/** @import { Change, View } from "./view.js" */

/** @param {string} id */
function chooseNext(id) {
    const menu = byId(id, HTMLSelectElement);
    menu.selectedIndex = (menu.selectedIndex + 1) % menu.length;
    menu.dispatchEvent(new Event("change"));
}

/** @param {string} id */
function clickIfShown(id) {
    const control = byId(id, HTMLElement);
    if (control.offsetParent) control.click();
}

/** Each press undoes one more choice. @param {View} view @returns {Partial<View>} */
function stepBack(view) {
    if (view.search !== "") return { search: "" };
    if (view.depth !== 0) return zoomedOut;
    if (view.from !== view.to) return { from: 0, to: 0 };
    return view.thread !== "" ? { thread: "" } : { method: "" };
}

/** @param {() => View} currentView @param {Change} change */
export function setUpKeys(currentView, change) {
    const search = byId("search", HTMLInputElement);
    const focus = (/** @type {string} */ id) => byId(id, HTMLElement).focus();
    /** @type {Record<string, () => void>} */
    const anywhere = {
        "/": () => (search.focus(), search.select()),
        "?": () => clickIfShown("show-keys"),
        b: () => chooseNext("metric"),
        d: () => clickIfShown("theme"),
        f: () => focus("flame"),
        i: () => clickIfShown("inverted"),
        l: () => focus("methods"),
        m: () => clickIfShown("managed"),
        p: () => chooseNext("panes"),
        s: () => focus("strips-area"),
        t: () => chooseNext("thread"),
        Escape: () => change(stepBack(currentView())),
    };
    /** @type {typeof anywhere} */
    const inSearch = {
        Enter: () => focus("methods"),
        Escape: () => (change({ search: "" }), search.blur()),
    };
    document.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
        const actions = event.target === search ? inSearch : anywhere;
        if (byId("keys", HTMLDialogElement).open || !Object.hasOwn(actions, event.key)) return;
        event.preventDefault();
        actions[event.key]();
    });
}
