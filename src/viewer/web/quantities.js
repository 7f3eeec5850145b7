// Numbers as people read them.

const digitGroups = new Intl.NumberFormat("en-US");
const millions = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} count */
export function countText(count) {
    return digitGroups.format(count);
}

/** @param {number} nanoseconds */
function timeText(nanoseconds) {
    if (nanoseconds < 1000) return nanoseconds === 0 ? "0" : `${nanoseconds} ns`;
    let amount = nanoseconds / 1000;
    let unit = "µs";
    for (const larger of ["ms", "s"]) {
        if (amount < 999.5) break;
        amount /= 1000;
        unit = larger;
    }
    return `${amount.toFixed(amount < 9.995 ? 2 : amount < 99.95 ? 1 : 0)} ${unit}`;
}

/** @param {number} value @param {string} unit */
export function valueText(value, unit) {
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
