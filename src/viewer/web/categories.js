// Whose code a method is. The order is that of Category in ../category.h.

export const Category = { own: 0, framework: 1, native: 2, gcAndJit: 3, kernel: 4, other: 5, type: 6 };

// A style names a class and a colour in style.css.
export const categories = [
    { style: "own", label: "Own code" },
    { style: "framework", label: "Framework" },
    { style: "native", label: "Native" },
    { style: "gc-jit", label: "GC and JIT" },
    { style: "kernel", label: "Kernel" },
    { style: "other", label: "Other" },
    { style: "type", label: "Type" },
];
