// What each metric is called, and what the threads' strips show of it.

/** @typedef {{whole: string, colour: string, part?: string, partColour?: string, caption: string}} StripStyle */

/** @type {Record<string, string>} */
const metricWords = {
    cpu: "of CPU time",
    user: "of user time",
    kernel: "of kernel time",
    time: "of real time",
    wall: "of threads' real time",
    blocked: "blocked",
    lock: "of waiting for locks",
    alloc: "allocated",
    heap: "still alive",
    exception: "exceptions",
};

/** What follows an amount of the metric. @param {string} metric */
export function wordsFor(metric) {
    return metricWords[metric] ?? metric;
}

/** @type {Record<string, StripStyle>} */
const stripStyles = {
    cpu: { whole: "cpu", colour: "strip", part: "kernel", partColour: "kernel", caption: "CPU use" },
    wall: {
        whole: "wall",
        colour: "strip",
        part: "blocked",
        partColour: "blocked",
        caption: "running, or blocked (pale)",
    },
    blocked: { whole: "blocked", colour: "blocked", caption: "blocked" },
    lock: { whole: "lock", colour: "kernel", caption: "waiting for locks" },
    alloc: { whole: "alloc", colour: "strip", caption: "bytes allocated" },
    heap: { whole: "heap", colour: "strip", caption: "allocated, and still alive" },
    exception: { whole: "exception", colour: "strip", caption: "exceptions thrown" },
};

/** @param {string} metric */
export function stripStyleOf(metric) {
    return stripStyles[metric] ?? stripStyles.cpu;
}

/** The words for a value that grew and for one that shrank. @param {string} metric */
export function verdictsFor(metric) {
    return ["alloc", "heap", "exception", "calls"].includes(metric) ? ["more", "less"] : ["slower", "faster"];
}
