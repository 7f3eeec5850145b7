// Reads the profile that ../packing.cpp wrote into the page.

/** @typedef {Awaited<ReturnType<typeof unpack>>} Content */
/** @typedef {{name: string, unit: string, values: Float64Array, isCharged: boolean}} Column */
/** @typedef {{before: number, after: number, isNoise: boolean}} Difference */

class Unpacker {
    #at = 0;
    #bytes;
    #decoder = new TextDecoder("utf-8", { ignoreBOM: true });

    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.#bytes = bytes;
    }

    // Multiplies, because JavaScript shifts only 32 bits.
    number() {
        for (let value = 0, scale = 1; ; scale *= 128) {
            const byte = this.#bytes[this.#at++];
            value += (byte & 127) * scale;
            if (!(byte & 128)) return value;
        }
    }

    text() {
        const length = this.number();
        return this.#decoder.decode(this.#bytes.subarray(this.#at, (this.#at += length)));
    }

    numbers() {
        const values = new Float64Array(this.number());
        for (let i = 0; i < values.length; i++) values[i] = this.number();
        return values;
    }

    indexes() {
        return new Int32Array(this.numbers());
    }

    /** @template T @param {() => T} readItem */
    list(readItem) {
        return Array.from({ length: this.number() }, readItem);
    }
}

/** @param {string} base64 */
async function inflate(base64) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @param {Unpacker} input */
function unpackTimeline(input) {
    const [binMs, firstBin, binCount, binsPerStep] = input.numbers();
    const startMs = firstBin * binMs;
    return { binCount, binMs, startMs, endMs: startMs + binCount * binMs, stepMs: binsPerStep * binMs };
}

/** @param {Unpacker} input */
function unpackFinding(input) {
    return {
        title: input.text(),
        text: input.text(),
        command: input.text(),
        method: input.text(),
        metric: input.text(),
    };
}

/** @param {Unpacker} input */
function unpackSource(input) {
    const files = input.list(() => input.text());
    const lines = { method: input.indexes(), file: input.indexes(), number: input.numbers() };
    const parent = input.indexes().map((distance, i) => i - distance);
    let last = 0;
    const stack = input.indexes().map((step) => (last += step & 1 ? -(step + 1) / 2 : step / 2));
    return { files, lines, sites: { parent, stack, line: input.indexes() } };
}

/** @param {Unpacker} input @returns {[string, Int32Array[]]} a metric, and each lane's bins */
function unpackStrips(input) {
    return [input.text(), input.list(() => input.indexes())];
}

/** @param {Unpacker} input */
function unpackPause(input) {
    const [startNs, lengthNs, number, generation, background, others, othersNs, full] = input.numbers();
    const [reason, process] = [input.text(), input.text()];
    const [isBackground, isAnyFull] = [background === 1, full === 1];
    return { startNs, lengthNs, number, generation, isBackground, others, othersNs, isAnyFull, reason, process };
}

/** @param {Unpacker} input */
function unpackActivity(input) {
    const [allRecordedNs, firstLiveBytes, peakLiveBytes, lastLiveBytes] = input.numbers();
    return {
        allRecordedNs,
        firstLiveBytes,
        peakLiveBytes,
        lastLiveBytes,
        pausedNs: input.numbers(),
        recordedNs: input.numbers(),
        compilingNs: input.numbers(),
        compiledMethods: input.numbers(),
        liveBytes: input.numbers(),
        pauses: input.list(() => unpackPause(input)),
    };
}

/** @param {Unpacker} input @param {number} stackCount @param {Int32Array} stackOfSite */
function unpackCells(input, stackCount, stackOfSite) {
    const lane = input.indexes();
    const stack = input.indexes();
    for (let i = 1; i < stack.length; i++) {
        if (lane[i] === lane[i - 1]) stack[i] += stack[i - 1];
    }
    const site = new Int32Array(stackOfSite.length > 1 ? stack.length : 0);
    for (let i = 0; i < site.length; i++) {
        if (stack[i] >= stackCount) stack[i] = stackOfSite[(site[i] = stack[i] - stackCount)];
    }
    return { lane, stack, site, step: input.indexes() };
}

/** @param {Unpacker} input @returns {Column[]} */
function unpackColumns(input) {
    const columns = input.list(() => ({
        name: input.text(),
        unit: input.text(),
        values: input.numbers(),
        isCharged: input.number() === 1,
    }));
    const [cpu, user, kernel] = ["cpu", "user", "kernel"].map((name) => columns.find((each) => each.name === name));
    if (cpu && user && kernel) cpu.values = user.values.map((value, i) => value + kernel.values[i]);
    return columns;
}

/** @param {Unpacker} input @returns {[number, Difference]} */
function unpackDifference(input) {
    const [method, before, after, isNoise] = input.numbers();
    return [method, { before, after, isNoise: isNoise === 1 }];
}

/** @param {string} base64 */
export async function unpack(base64) {
    const input = new Unpacker(await inflate(base64));
    const heading = {
        title: input.text(),
        subtitle: input.text(),
        findings: input.list(() => unpackFinding(input)),
        notes: input.list(() => input.text()),
    };
    const methods = { names: input.list(() => input.text()), categories: input.indexes(), inlined: input.indexes() };
    const stacks = {
        parent: input.indexes().map((distance, i) => i - distance),
        method: input.indexes(),
        charged: input.indexes().map((distance, i) => i - distance),
    };
    const source = unpackSource(input);
    const measured = {
        lanes: input.list(() => ({ label: input.text(), process: input.text() })),
        strips: new Map(input.list(() => unpackStrips(input))),
        timeline: unpackTimeline(input),
        activity: unpackActivity(input),
        cells: unpackCells(input, stacks.parent.length, source.sites.stack),
        columns: unpackColumns(input),
        firstColumn: input.text(),
        comparedMetric: input.text(),
        differences: new Map(input.list(() => unpackDifference(input))),
    };
    return { ...heading, ...methods, stacks, ...source, ...measured, isDifference: measured.comparedMetric !== "" };
}
