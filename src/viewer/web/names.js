// Takes a name apart, so that what matters least is the first to go when room is short.

/**
 * The parts add up to the name: `Shop.`, `Cart<T>.`, `Add` and `(T)`, or `libc!`, nothing, `read` and nothing.
 * @param {string} name
 */
export function partsOfName(name) {
    if (name.startsWith("[")) return { place: "", type: "", method: name, parameters: "" };
    const bare = name.replace(/(?<=.)\(.*/s, "");
    const cuts = [];
    for (let i = 0, depth = 0; i < bare.length; i++) {
        if (bare[i] === "<") depth++;
        else if (bare[i] === ">") depth--;
        else if (bare[i] === "." && depth === 0 && bare[i - 1] !== ".") cuts.push(i + 1);
    }
    // `lambda#1` alone says nothing, so it keeps its method.
    if (bare.includes("#", cuts.at(-1))) cuts.pop();
    const afterFile = bare.indexOf("!") + 1;
    const typeStart = afterFile || (cuts.at(-2) ?? 0);
    const methodStart = afterFile || (cuts.at(-1) ?? 0);
    return {
        place: bare.slice(0, typeStart),
        type: bare.slice(typeStart, methodStart),
        method: bare.slice(methodStart),
        parameters: name.slice(bare.length),
    };
}

/** From the whole name to the least that still says something. @param {string} name */
export function spellingsOf(name) {
    // A type keeps its brackets, and loses its namespaces.
    if (name.startsWith("[")) return [name, name.replace(/\b[\w.]+\.(?=[A-Z<])/g, "")];
    const { place, type, method } = partsOfName(name);
    return [name, place + type + method, type + method, method];
}
