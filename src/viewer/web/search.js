// Matches names against a search. It is no regular expression, so no text can be invalid or take for ever.

/**
 * Case is ignored, `*` stands for anything, and `|` separates alternatives.
 * @param {string[]} names
 * @param {string} search
 * @returns {boolean[] | undefined} nothing for an empty search
 */
export function matchNames(names, search) {
    const alternatives = search
        .toLowerCase()
        .split("|")
        .filter((text) => text.trim() !== "")
        .map((text) => text.trim().split("*"));
    if (alternatives.length === 0) return undefined;
    return names.map((name) => alternatives.some((parts) => hasInOrder(name.toLowerCase(), parts)));
}

/** @param {string} name @param {string[]} parts */
function hasInOrder(name, parts) {
    let at = 0;
    for (const part of parts) {
        at = name.indexOf(part, at);
        if (at < 0) return false;
        at += part.length;
    }
    return true;
}
