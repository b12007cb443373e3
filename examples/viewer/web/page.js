// Loads the viewer, and does for it what only a page can. host/web.rs is the other side.

const [canvas, cover, message, progress, picker] = ["canvas", "#cover", "#message", "progress", "input"].map((selector) =>
  document.querySelector(selector),
);
// Sites add words of their own to an address, so only these are read.
const FLAGS = ["scene", "preset", "agents", "invert"];
const SWITCHES = ["debug-lines", "trace"];
const NO_WEBGPU = `This browser has no WebGPU, which the viewer needs to draw.
Try a recent Chrome, Edge, Safari or Firefox, with graphics acceleration turned on.`;
const NOT_SECURE = "Browsers give WebGPU, which the viewer needs to draw, only to pages from https or localhost.";

let mostBytes = 0;
let givenFiles = [];
let mouseMotion = [0, 0];
let hasFailed = false;

/** @param {string} text The first failure is the cause of any others. */
function fail(text) {
  if (hasFailed) return;
  hasFailed = true;
  message.textContent = text;
  progress.hidden = true;
  cover.hidden = false;
  document.exitPointerLock?.();
}

/** @param {FileList} files They are handed over together, so that a level finds its textures. */
async function give(files) {
  const read = async (file) => [file.name, file.size > mostBytes ? null : new Uint8Array(await file.arrayBuffer())];
  // A folder cannot be read, and counts as empty.
  givenFiles = await Promise.all([...files].map((file) => read(file).catch(() => [file.name, new Uint8Array()])));
}

window.footworkPage = {
  begin(limit) {
    mostBytes = limit;
    const address = new URLSearchParams(location.search);
    const flags = FLAGS.filter((name) => address.has(name)).map((name) => `--${name}=${address.get(name)}`);
    return [...flags, ...SWITCHES.filter((name) => address.has(name)).map((name) => `--${name}`)];
  },
  hasTouchScreen: () => matchMedia("(pointer: coarse)").matches,
  showGame() {
    cover.hidden = !hasFailed;
  },
  fail,
  say: (line) => console.log(line),
  note: (line) => console.warn(line),
  takeFiles: () => givenFiles.splice(0),
  chooseFiles: () => picker.click(),
  download(name, text) {
    const href = `data:application/toml,${encodeURIComponent(text)}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
  },
  captureMouse(isCaptured) {
    // A browser may refuse. The next click then asks again.
    if (isCaptured) canvas.requestPointerLock?.()?.catch(() => {});
    else document.exitPointerLock?.();
  },
  hasMouse: () => document.pointerLockElement === canvas,
  takeMouseMotion: () => new Float32Array(mouseMotion.splice(0, 2, 0, 0)),
};

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  give(event.dataTransfer.files);
});
picker.addEventListener("change", () => give(picker.files).then(() => (picker.value = "")));
addEventListener("pointermove", ({ movementX, movementY }) => {
  if (footworkPage.hasMouse()) mouseMotion = [mouseMotion[0] + movementX, mouseMotion[1] + movementY];
});

// While one button is down, another's press or release comes as a move, which kiss3d would not take for one.
canvas.addEventListener("pointermove", (event) => {
  const mask = [1, 4, 2][event.button];
  if (mask) canvas.dispatchEvent(new PointerEvent(event.buttons & mask ? "pointerdown" : "pointerup", event));
});

// A key that is let go in another window sends no release.
const heldKeys = new Set();
addEventListener("keydown", (event) => {
  heldKeys.add(event.code);
  if (/^(Tab|Space|Arrow)/.test(event.code) && !event.ctrlKey && !event.altKey && !event.metaKey) event.preventDefault();
});
addEventListener("keyup", (event) => heldKeys.delete(event.code));
addEventListener("blur", () => heldKeys.forEach((code) => dispatchEvent(new KeyboardEvent("keyup", { code }))));

async function load() {
  if (!isSecureContext) return fail(NOT_SECURE);
  if (!(await navigator.gpu?.requestAdapter())) return fail(NO_WEBGPU);
  const response = await fetch("viewer_bg.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${response.url}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      progress.value += chunk.length;
      if (!hasFailed) message.textContent = `Loading… ${Math.round(100 * progress.position)}%`;
      stream.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  const { default: start } = await import("./viewer.js");
  await start({ module_or_path: new Response(response.body.pipeThrough(counter), { headers }) });
}

load().catch((error) => fail(`The viewer could not be loaded: ${error.message}`));
