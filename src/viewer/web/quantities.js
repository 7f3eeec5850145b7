// Numbers as people read them.

const digitGroups = new Intl.NumberFormat("en-US");
const millions = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} count */
export function countText(count) {
    return digitGroups.format(count);
}

/** @param {number} amount in the first unit @param {number} step between @param {string[]} units @returns {string} */
function scaledText(amount, step, units) {
    if (amount >= 999.5 && units.length > 1) return scaledText(amount / step, step, units.slice(1));
    return `${amount.toFixed(amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0)} ${units[0]}`;
}

/** @param {number} nanoseconds */
function timeText(nanoseconds) {
    if (nanoseconds < 1000) return nanoseconds === 0 ? "0" : `${nanoseconds} ns`;
    return scaledText(nanoseconds / 1000, 1000, ["µs", "ms", "s"]);
}

/** @param {number} bytes */
function bytesText(bytes) {
    return bytes < 1000 ? `${bytes} B` : scaledText(bytes / 1024, 1024, ["KB", "MB", "GB", "TB"]);
}

/** @param {number} value @param {string} unit */
export function valueText(value, unit) {
    if (unit === "bytes") return bytesText(value);
    if (unit === "ns") return timeText(value);
    return unit === "count" && value >= 1e6 ? millions.format(value) : exactText(value, unit);
}

/** @param {number} value @param {string} unit */
export function exactText(value, unit) {
    return unit === "count" ? countText(value) : `${countText(value)} ${unit}`;
}

/** @param {number} change @param {string} unit */
export function changeText(change, unit) {
    return (change > 0 ? "+" : change < 0 ? "−" : "") + valueText(Math.abs(change), unit);
}

/** @param {number} part @param {number} whole */
export function percentText(part, whole) {
    const percent = whole === 0 ? 0 : (100 * part) / whole;
    return part !== 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/** @param {number} milliseconds */
export function momentText(milliseconds) {
    return `${countText(milliseconds / 1000)} s`;
}
