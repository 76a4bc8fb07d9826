// What the first kernel of steps 01 to 03 does, for explorer.js to draw. Garbage is NaN, as it is in
// the simulator. tests/guide/explorer.sh compares this model with the simulator.
"use strict";

const WARP = 32;
const PRODUCTS = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3]; // repeated along the input

function growingStrides(block) {
    const strides = [];
    for (let stride = 1; stride < block; stride *= 2)
        strides.push(stride);
    return strides;
}

function halvingStrides(block) {
    const strides = [];
    for (let stride = block >> 1; stride > 0; stride >>= 1)
        strides.push(stride);
    return strides;
}

// `tail` is what a slot past the end of the data holds, and `adds` is the condition in the tree.
const KERNELS = {
    "01": {tail: NaN, strides: growingStrides, adds: (t, stride) => t % (2 * stride) === 0},
    "02": {tail: 0, strides: growingStrides, adds: (t, stride, block) => t % (2 * stride) === 0 && t + stride < block},
    "03": {tail: 0, strides: halvingStrides, adds: (t, stride) => t < stride},
};

// Runs one block. `levels[k].slots` are the slots after that level, and `threads` those that add.
function runBlock(step, n, block, index) {
    const kernel = KERNELS[step];
    const allThreads = [...Array(block).keys()];
    const elements = Math.min(block, n - index * block);
    const loaded = allThreads.map((t) => (t < elements ? PRODUCTS[(index * block + t) % PRODUCTS.length] : kernel.tail));
    let slots = loaded;
    const levels = kernel.strides(block).map((stride) => {
        const before = slots;
        const threads = allThreads.filter((t) => kernel.adds(t, stride, block));
        slots = before.slice();
        for (const t of threads)
            slots[t] = before[t] + (before[t + stride] ?? NaN);
        return {stride, threads, slots, warps: new Set(threads.map((t) => Math.floor(t / WARP))).size};
    });
    const want = loaded.slice(0, elements).reduce((sum, value) => sum + value, 0);
    return {index, elements, loaded, levels, got: slots[0], want};
}

function runGrid(step, n, block) {
    return [...Array(Math.ceil(n / block)).keys()].map((index) => runBlock(step, n, block, index));
}
