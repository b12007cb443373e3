// The checks of .ci/web. Each plays the page as a user would, and reads the walker from the lines that `?trace` prints.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { after, before, test } = require("node:test");
const zlib = require("node:zlib");
const { chromium } = require("playwright-core");

const { CHROMIUM, PICTURES, SITE } = process.env;
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
// Drawing in software is slow, so most windows have few pixels.
const SMALL = { viewport: { width: 320, height: 240 } };
const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
const MOST_FRAMES = 40;
const MOST_SECONDS_A_FRAME = 120;
// In m/s, of the default walker.
const SPEED = 5;
// On the desktop's page: the rail of `walker.stride.speed`, at its far end.
const SPEED_SLIDER_END = [1045, 357];
// On the phone's page.
const JUMP_BUTTON = { x: 390 - 64, y: 780 - 64 };
const TUNING_BUTTON = { x: 390 - 48, y: 30 };
const SPEED_SLIDER_END_ON_PHONE = { x: 155, y: 357 };
const FLOOR_AT_7_METRES = "v -90 7 -90\nv -90 7 90\nv 90 7 90\nv 90 7 -90\nf 1 2 3 4\n";

let browser, server;

before(async () => {
  server = http.createServer((request, response) => {
    const file = path.basename(request.url.split("?")[0]) || "index.html";
    fs.readFile(path.join(SITE, file), (error, bytes) =>
      response.writeHead(error ? 404 : 200, { "Content-Type": TYPES[path.extname(file)] ?? "text/plain" }).end(bytes),
    );
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  browser = await chromium.launch({ executablePath: CHROMIUM, args: [...SOFTWARE_WEBGPU, "--disable-quic"] });
});

after(async () => {
  await browser?.close();
  server.close();
});

/** A tab with the viewer in it, which is closed when the test ends. */
class Tab {
  /** @type {Record<string, string | number>[]} */
  frames = [];
  /** @type {string[]} */
  notes = [];

  /** @param {() => void} [prepare] It runs in the page, before the viewer does. */
  static async open(t, device, query = "", prepare = () => {}) {
    const tab = new Tab();
    tab.page = await browser.newPage(device);
    t.after(() => tab.page.close());
    tab.page.setDefaultTimeout(1000 * MOST_SECONDS_A_FRAME);
    tab.page.on("console", (message) => tab.#hear(message.text()));
    tab.page.on("pageerror", (error) => tab.notes.push(String(error)));
    await tab.page.addInitScript(prepare);
    await tab.page.goto(`http://127.0.0.1:${server.address().port}/?trace&${query}`);
    return tab;
  }

  /** @param {string} line */
  #hear(line) {
    if (!line.startsWith("scene=")) return void this.notes.push(line);
    const pairs = line.split(" ").map((pair) => pair.split("="));
    this.frames.push(Object.fromEntries(pairs.map(([name, value]) => [name, isNaN(value) ? value : Number(value)])));
  }

  /** Returns the first new frame that `holds` for. It counts frames, so that a slow machine fails no check. */
  async until(holds) {
    const story = () => `${holds}\n${JSON.stringify(this.frames.at(-1))}\n${this.notes.join("\n")}`;
    for (let next = this.frames.length, last = next + MOST_FRAMES; next < last; next++) {
      const deadline = Date.now() + 1000 * MOST_SECONDS_A_FRAME;
      while (this.frames.length <= next) {
        assert(Date.now() < deadline, `no frame came while waiting for ${story()}`);
        await new Promise((done) => setTimeout(done, 20));
      }
      if (holds(this.frames[next])) return this.frames[next];
    }
    assert.fail(`it never happened that ${story()}`);
  }

  /** @param {number} count */
  waitFrames(count) {
    return this.until(() => --count === 0);
  }

  /** @param {string} name @param {string} text */
  drop(name, text) {
    const drop = ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    };
    return this.page.evaluate(drop, [name, text]);
  }

  /** Puts the walker on open floor, where nothing gets in its way. */
  async dropFloor() {
    await this.drop("floor.obj", FLOOR_AT_7_METRES);
    return this.until((frame) => Math.abs(frame.y - 7) < 0.05);
  }

  /** @param {string} name */
  photograph(name) {
    return this.page.screenshot({ path: path.join(PICTURES, name) });
  }

  /** Returns what the page says in place of the game. */
  async failure() {
    await this.page.waitForSelector("progress", { state: "hidden" });
    assert(await this.page.isVisible("#message"));
    return this.page.textContent("#message");
  }
}

/** The degrees by which the heading has turned to the left. */
const turn = (from, to) => ((to.heading - from.heading + 540) % 360) - 180;
const isNear = (value, wanted, leeway) => Math.abs(value - wanted) <= leeway;

test("the files are under 8 MB compressed", (t) => {
  const sizes = fs.readdirSync(SITE).map((name) => zlib.gzipSync(fs.readFileSync(path.join(SITE, name))).length);
  const megabytes = sizes.reduce((sum, size) => sum + size) / 1e6;
  t.diagnostic(`${megabytes.toFixed(2)} MB`);
  assert(megabytes < 8);
});

test("a browser with no WebGPU is told so", async (t) => {
  const tab = await Tab.open(t, SMALL, "", () => delete Navigator.prototype.gpu);
  assert.match(await tab.failure(), /no WebGPU/);
});

test("a wrong address is explained", async (t) => {
  const tab = await Tab.open(t, SMALL, "scene=moon");
  assert.match(await tab.failure(), /moon.*course/s);
});

test("the address chooses the scene, the picture follows the window, and keys and the mouse steer", async (t) => {
  const tab = await Tab.open(t, SMALL, "scene=orbits");
  await tab.until((frame) => frame.scene === "orbits" && frame.size === "320x240");
  assert.equal(await tab.page.evaluate(() => document.querySelector("progress").position), 1);
  assert(await tab.page.isHidden("#cover"));
  await tab.page.setViewportSize({ width: 280, height: 200 });
  await tab.until((frame) => frame.size === "280x200");

  const { keyboard, mouse } = tab.page;
  const start = await tab.dropFloor();
  await keyboard.down("ArrowLeft");
  await tab.until((frame) => isNear(frame.speed, SPEED, 0.05) && isNear(turn(start, frame), 90, 25));
  await keyboard.down("Shift");
  await tab.until((frame) => frame.speed > SPEED + 1);
  await keyboard.up("Shift");
  await keyboard.up("ArrowLeft");
  await tab.until((frame) => frame.speed === 0);
  await mouse.move(40, 100);
  await mouse.down();
  await tab.waitFrames(1);
  await mouse.move(220, 100);
  await tab.until((frame) => frame.device === "Mouse" && frame.speed > 4 && turn(start, frame) < -45);
  // The stick is let go although another button is still down.
  await mouse.down({ button: "right" });
  await mouse.up();
  await tab.until((frame) => frame.speed === 0);
});

test("a dropped file of settings is taken, unless it is bad", async (t) => {
  const tab = await Tab.open(t, SMALL, "preset=platformer");
  await tab.waitFrames(1);
  await tab.dropFloor();
  await tab.page.keyboard.down("KeyW");
  await tab.until((frame) => frame.speed > SPEED + 1);
  await tab.drop("slow.toml", "[walker.stride]\nspeed = 2\n");
  await tab.until((frame) => frame.speed === 2);
  await tab.drop("bad.toml", "[walker.stride]\nspeed = 3\n[walker.jump]\nheight = -1\n");
  await tab.until(() => tab.notes.some((note) => note.includes("line 4, walker.jump.height")));
  assert.equal((await tab.waitFrames(3)).speed, 2);
});

test("a pad steers and jumps", async (t) => {
  const tab = await Tab.open(t, SMALL, "", () => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false, touched: false, value: 0 }));
    window.pad = { id: "Stand-in", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons };
    navigator.getGamepads = () => [window.pad];
  });
  await tab.waitFrames(1);
  const start = await tab.dropFloor();
  await tab.page.evaluate(() => (pad.axes[0] = 1));
  await tab.until((frame) => frame.device === "Gamepad" && frame.speed > 4.9 && isNear(turn(start, frame), -90, 25));
  await tab.page.evaluate(() => Object.assign(pad.buttons[0], { pressed: true, value: 1 }));
  await tab.until((frame) => frame.y > start.y + 0.8);
});

test("on a phone one finger steers, a second turns the camera, a button jumps, and a slider moves", async (t) => {
  const tab = await Tab.open(t, PHONE);
  const session = await tab.page.context().newCDPSession(tab.page);
  const touch = async (type, ...points) => {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ ...point, id })) });
    await tab.waitFrames(1);
  };
  await tab.waitFrames(4);
  await tab.photograph("phone.png");
  const start = await tab.dropFloor();
  const pushed = { x: 100, y: 380 };
  await touch("touchStart", { x: 100, y: 520 });
  await touch("touchMove", pushed);
  await tab.until((frame) => frame.device === "Touch" && frame.speed > 4.9 && isNear(turn(start, frame), 0, 10));
  await touch("touchStart", pushed, { x: 200, y: 300 });
  await touch("touchMove", pushed, { x: 360, y: 300 });
  await tab.until((frame) => turn(start, frame) < -20);
  await touch("touchEnd");
  await touch("touchStart", JUMP_BUTTON);
  await tab.until((frame) => frame.y > start.y + 0.8);
  await touch("touchEnd");

  await tab.page.touchscreen.tap(TUNING_BUTTON.x, TUNING_BUTTON.y);
  await tab.waitFrames(4);
  await touch("touchStart", SPEED_SLIDER_END_ON_PHONE);
  await tab.waitFrames(1);
  await touch("touchEnd");
  await tab.photograph("phone-panel.png");
  await tab.page.keyboard.down("KeyW");
  await tab.until((frame) => frame.speed > SPEED + 1);
});

test("a slider changes the walker's speed", async (t) => {
  const tab = await Tab.open(t, DESKTOP);
  const { keyboard, mouse } = tab.page;
  await tab.waitFrames(6);
  await tab.photograph("desktop.png");
  await tab.dropFloor();
  for (const act of [() => mouse.move(...SPEED_SLIDER_END), () => mouse.down(), () => mouse.up()]) {
    await act();
    await tab.waitFrames(2);
  }
  await keyboard.down("KeyW");
  await tab.until((frame) => frame.speed > SPEED + 1);
});
