// Runs clrscope and the test programs in a scratch folder.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let fileCount = 0;

export const dotnet = join(root, ".deps/dotnet-10/dotnet");
export const program = (path) => join(root, "build/programs", path);
export const scratchPath = (ending) => join(folder, `file-${++fileCount}${ending}`);

export function clrscope(...words) {
    const options = { cwd: folder, env: { ...process.env, TMPDIR: folder }, stdio: "pipe", maxBuffer: 1 << 28 };
    return execFileSync(join(root, "build/bin/clrscope"), words.map(String), options).toString();
}

export const report = (...words) => JSON.parse(clrscope("report", "--json", "--top", 0, ...words));

export function saved(ending, bytes) {
    const path = scratchPath(ending);
    writeFileSync(path, bytes);
    return path;
}

export function exported(...words) {
    const path = scratchPath(".html");
    clrscope("export", ...words, "-o", path);
    return path;
}

export function recorded(command, ...words) {
    const path = scratchPath(".clrscope");
    clrscope(command, "-o", path, ...words);
    return path;
}
