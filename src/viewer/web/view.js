// What the reader has chosen, and its form in the URL's fragment.

/** @import { Content } from "./content.js" */
/** @typedef {ReturnType<typeof defaultView>} View */
/** @typedef {(changes: Partial<View>) => void} Change */

/** @param {Content} content */
export function defaultView(content) {
    return {
        metric: content.firstColumn,
        // "" for all, "t" and a lane's index, or "p" and the index of any lane of a process.
        thread: "",
        // In milliseconds, as --from and --to count them. Equal for all of the time.
        from: 0,
        to: 0,
        managed: false,
        inverted: false,
        // The box that is zoomed to: see Boxes.find.
        node: 0,
        depth: 0,
        search: "",
        method: "",
        sort: content.isDifference ? "change" : content.stacks.charged.length > 0 ? "charged" : "self",
        reversed: false,
        panes: "both",
        theme: "",
    };
}

export const zoomedOut = { node: 0, depth: 0 };

/** @param {Content} content @param {View} view */
export function fragmentOf(content, view) {
    const defaults = new Map(Object.entries(defaultView(content)));
    const chosen = Object.entries(view).filter(([key, value]) => value !== defaults.get(key));
    return `#${new URLSearchParams(chosen.map(([key, value]) => [key, value === true ? "1" : String(value)]))}`;
}

/**
 * The whole steps of the timeline that cover two moments.
 * @param {Content} content
 * @param {number} first
 * @param {number} last
 */
export function rangeCovering({ timeline: { startMs, endMs, stepMs } }, first, last) {
    const from = startMs + Math.max(0, Math.floor((first - startMs) / stepMs)) * stepMs;
    const to = Math.min(endMs, startMs + Math.ceil((last - startMs) / stepMs) * stepMs);
    return first < last && from < to ? { from, to } : { from: 0, to: 0 };
}

/**
 * Whatever does not fit this profile keeps its default.
 * @param {Content} content
 * @param {string} fragment
 * @returns {View}
 */
export function viewOf(content, fragment) {
    const defaults = defaultView(content);
    const given = new URLSearchParams(fragment.slice(1));
    const text = (/** @type {string} */ key) => given.get(key) ?? "";
    const whole = (/** @type {string} */ key) => (/^\d{1,15}$/.test(text(key)) ? Number(text(key)) : 0);
    /** @param {"metric" | "thread" | "sort" | "panes" | "theme"} key @param {string[]} choices */
    const oneOf = (key, choices) => (choices.includes(text(key)) ? text(key) : defaults[key]);

    const metrics = content.columns.map((column) => column.name);
    const threads = content.lanes.flatMap((_, lane) => [`t${lane}`, `p${lane}`]);
    const sorts = content.isDifference ? ["before", "after", "change"] : ["charged", "self", "total", "calls"];
    return {
        metric: oneOf("metric", metrics),
        thread: oneOf("thread", threads),
        ...rangeCovering(content, whole("from"), whole("to")),
        managed: text("managed") === "1" && !content.isDifference,
        inverted: text("inverted") === "1",
        node: whole("node"),
        depth: whole("depth"),
        search: text("search"),
        method: text("method"),
        sort: oneOf("sort", ["name", ...sorts]),
        reversed: text("reversed") === "1",
        panes: oneOf("panes", ["flame", "table"]),
        theme: oneOf("theme", ["light", "dark"]),
    };
}
