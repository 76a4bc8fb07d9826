// Fills each <div class="explorer"> with a tree whose n and block size the reader can change.
// Its attributes give the steps to choose from and the starting values: see docs/writing.md.
"use strict";

const MOST_N = 1024, MOST_BLOCK = 256, MOST_BUTTONS = 12;

function make(parent, tag, attributes = {}, text = "") {
    const isSvg = tag === "svg" || parent instanceof SVGElement;
    const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes))
        element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
}

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const shown = (value) => (Number.isNaN(value) ? "?" : value);

// A slider and a box that show the same value. Returns a function that gives their value.
function addNumber(parent, name, label, value, most, changed) {
    const row = make(parent, "label", {}, label);
    const limits = {min: 1, max: most, value};
    const box = make(row, "input", {type: "number", name, ...limits});
    const slider = make(row, "input", {type: "range", "aria-label": label, ...limits});
    slider.addEventListener("input", () => {
        box.value = slider.value;
        changed();
    });
    box.addEventListener("input", () => {
        if (box.value !== "")
            slider.value = box.value; // which rounds it, and keeps it within the limits
        changed();
    });
    box.addEventListener("change", () => (box.value = slider.value));
    return () => Number(slider.value);
}

function drawTree(svg, result, block) {
    const left = 100, right = 476, tall = 16, pitch = 46;
    const columns = Math.max(block, ...result.levels.map((level) => level.threads.at(-1) + level.stride + 1));
    const cell = Math.min((right - left) / columns, 40);
    const middle = (slot) => left + (slot + 0.5) * cell;
    const classOf = (slot, value) => (Number.isNaN(value) ? "garbage" : `warp${Math.floor(slot / WARP) % 4}`);
    const warps = Math.ceil(block / WARP);

    function drawSlot(slot, y, kind, label = "") {
        make(svg, "rect", {class: kind, x: left + slot * cell, y, width: cell - Math.min(cell / 8, 1.5), height: tall});
        if (label !== "" && cell >= 3 + 7 * String(label).length)
            make(svg, "text", {class: `value ${kind}`, x: middle(slot), y: y + 12.5}, label);
    }

    function drawLabels(y, name, detail) {
        make(svg, "text", {x: 2, y: y - 1}, name);
        make(svg, "text", {class: "faint", x: 2, y: y + 14}, detail);
    }

    svg.replaceChildren();
    let y = 18, before = result.loaded;
    drawLabels(y, `block ${result.index}`, "loads");
    for (let slot = 0; slot < columns; slot++) {
        const value = before[slot] ?? NaN;
        drawSlot(slot, y, slot >= result.elements && value === 0 ? "padding" : classOf(slot, value), shown(value));
    }
    for (const {stride, threads, slots, warps: working} of result.levels) {
        y += pitch;
        drawLabels(y, `stride ${stride}`, `${working} of ${plural(warps, "warp")}`);
        for (let slot = 0; slot < block; slot++) {
            const warpWorks = threads.some((t) => Math.floor(t / WARP) === Math.floor(slot / WARP));
            if (threads.includes(slot))
                drawSlot(slot, y, classOf(slot, slots[slot]), shown(slots[slot]));
            else
                drawSlot(slot, y, warpWorks ? "idle-lane" : "idle-warp");
        }
        for (const t of threads)
            for (const source of [t, t + stride])
                make(svg, "line", {class: classOf(t, before[source] ?? NaN), "stroke-width": Math.min(0.4 + cell / 12, 1.6),
                                   x1: middle(source), y1: y - pitch + tall, x2: middle(t), y2: y});
        before = slots;
    }
    svg.setAttribute("viewBox", `0 0 480 ${y + tall + 6}`);
}

function verdict(step, n, block, grid) {
    const total = (field) => grid.reduce((sum, result) => sum + result[field], 0);
    const got = total("got"), want = total("want");
    const isPowerOfTwo = (block & (block - 1)) === 0;
    if (got === want)
        return `The total is ${got}, which is right.`;
    if (step === "03")
        return `The total is ${got}, but should be ${want}. Halving loses slots, because ${block} is not a power of two.`;
    return `The total is garbage, but should be ${want}.` +
        (n % block ? ` The last block has ${plural(block - n % block, "slot")} that nobody wrote (bug 1).` : "") +
        (isPowerOfTwo ? "" : ` In every block, a thread adds a slot past the end, because ${block} is not a power of two (bug 2).`);
}

function warpWork(result) {
    const runs = result.levels.reduce((sum, level) => sum + level.warps, 0);
    const additions = result.levels.reduce((sum, level) => sum + level.threads.length, 0);
    return ` This block does ${plural(additions, "addition")}. Over all its levels, the working warps add up to ${runs}.`;
}

// One button per block. With many blocks, the middle ones are left out.
function addBlockButtons(parent, grid, chosen, choose) {
    parent.replaceChildren();
    for (const result of grid) {
        const isLeftOut = grid.length > MOST_BUTTONS && result.index > 2 && result.index < grid.length - 2;
        if (isLeftOut) {
            if (result.index === 3)
                make(parent, "span", {}, "…");
            continue;
        }
        const attributes = {type: "button", class: result.got === result.want ? "right" : "wrong",
                            "aria-pressed": result === chosen};
        make(parent, "button", attributes, `block ${result.index}: ${shown(result.got)}`)
            .addEventListener("click", () => choose(result.index));
    }
}

function addKey(parent) {
    const key = make(parent, "p", {class: "key"});
    const entries = {warp0: "works (one colour per warp)", "idle-lane": "idle lane in a working warp",
                     "idle-warp": "idle warp", padding: "padding", garbage: "garbage"};
    for (const [kind, words] of Object.entries(entries))
        make(key, "span", {class: kind}, words);
}

function addExplorer(root) {
    const steps = root.dataset.steps.split(" ");
    make(make(root, "p"), "strong", {}, "Try it. ").after("Change n and the block size. Choose a block to see its tree.");
    const controls = make(root, "div", {class: "settings"});
    const n = addNumber(controls, "n", "n", root.dataset.n, MOST_N, () => update());
    const block = addNumber(controls, "block", "Threads per block", root.dataset.block, MOST_BLOCK, () => update());
    const stepLabel = make(controls, "label", steps.length > 1 ? {} : {hidden: ""}, "Kernel");
    const step = make(stepLabel, "select", {name: "step"});
    for (const number of steps)
        make(step, "option", {value: number}, `Step ${number}`);
    step.addEventListener("input", () => update());

    const buttons = make(root, "div", {class: "blocks", role: "group", "aria-label": "Partial sums"});
    const svg = make(root, "svg", {role: "img", "aria-label": "The tree of the chosen block"});
    addKey(root);
    const output = make(root, "output");

    function update(index = -1) {
        const grid = runGrid(step.value, n(), block()), chosen = grid.at(index);
        addBlockButtons(buttons, grid, chosen, (number) => {
            update(number);
            buttons.querySelector("[aria-pressed=true]").focus();
        });
        drawTree(svg, chosen, block());
        output.textContent = verdict(step.value, n(), block(), grid) + (block() > WARP ? warpWork(chosen) : "");
    }
    update();
}

document.querySelectorAll(".explorer").forEach(addExplorer);
