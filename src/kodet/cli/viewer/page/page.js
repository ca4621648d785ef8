import { OrbitCamera, add, dot, minus, scaled, steerWith } from "./camera.js?token=%TOKEN%";
import { drawColorBar, drawHistogram } from "./charts.js?token=%TOKEN%";
import { FrameLoop } from "./frames.js?token=%TOKEN%";

const DEFAULT_TRACKS = 1000;
const element = (id) => document.getElementById(id);
const rounded = (value, digits = 4) => Number(value.toPrecision(digits));

async function request(path, parameters = {}) {
  const query = new URLSearchParams({ ...parameters, token: "%TOKEN%" });
  const reply = await fetch(`${path}?${query}`).catch(() => {
    throw new Error("No answer. Is kodet view still running, and the tunnel open?");
  });
  if (!reply.ok) throw new Error(await reply.text());
  element("problem").hidden = true;
  return reply;
}

const ask = async (path, parameters) => (await request(path, parameters)).json();

function report(error) {
  element("problem").textContent = error.message;
  element("problem").hidden = false;
}
addEventListener("unhandledrejection", (event) => report(event.reason));

/** The shortest of a few round trips, in ms. */
async function measureLatency() {
  let shortest = Infinity;
  for (let i = 0; i < 4; i++) {
    const start = performance.now();
    await ask("camera");
    shortest = Math.min(shortest, performance.now() - start);
  }
  return shortest;
}

const scene = await ask("scene");
const latency = await measureLatency();
const extent = minus(scene.high, scene.low);
const middle = add(scene.low, scaled(0.5, extent));
const picture = element("picture");
const view = {
  camera: new OrbitCamera(scene.camera, Math.hypot(...extent)),
  cut: scene.cut,
  event: scene.event,
  colorBy: scene.color_by,
  until: scene.until ?? Infinity,
  tracks: scene.tracks,
};
let shownEvent = null;

/** The view, under the names of the command line's options. */
function settings() {
  const list = (values) => values.map((value) => rounded(value, 10)).join(",");
  const { position, target, up, fov } = view.camera;
  const all = { camera: list(position), target: list(target), up: list(up), fov };
  if (view.cut) all.cut = list([...view.cut.normal, view.cut.offset]);
  if (scene.events === 0) return all;
  Object.assign(all, { event: view.event, "color-by": view.colorBy });
  if (scene.range && view.colorBy === scene.color_by) all.range = list(scene.range);
  if (view.until < Infinity) all.until = rounded(view.until, 8);
  if (view.tracks > 0) all.tracks = view.tracks;
  return all;
}

const pictureSize = () => `${picture.clientWidth}x${picture.clientHeight}`;
const fetchFrame = async (quality) => (await request("frame", { ...settings(), ...quality })).blob();
const frames = new FrameLoop(picture, fetchFrame, report, scene.samples, latency);

function redraw() {
  const options = Object.entries(settings()).map(([name, value]) => `--${name}=${value}`);
  element("options").textContent = options.join(" ");
  frames.refresh();
}

function drawCharts() {
  if (!shownEvent) return;
  element("color-bar").hidden = shownEvent.channels === 0;
  drawColorBar(element("color-bar"), shownEvent.legend, scene.spectrum);
  const timeScale = view.colorBy === "time" ? shownEvent : null;
  drawHistogram(element("histogram"), shownEvent.histogram, timeScale, scene.spectrum, view.until);
  element("until-text").textContent = view.until < Infinity ? `Until ${view.until.toFixed(1)} ns` : "All times";
}

let eventRequests = 0;
async function loadEvent() {
  element("event").value = view.event;
  element("previous").disabled = view.event === 0;
  element("next").disabled = view.event === scene.events - 1;
  redraw();
  const number = ++eventRequests;
  const loaded = await ask("event", settings());
  if (number !== eventRequests) return;
  shownEvent = loaded;
  const facts = [`${loaded.channels} channels hit`];
  if (scene.has_charge) facts.push(`charge ${rounded(loaded.charge)}`);
  if (view.tracks > 0) facts.push(`${loaded.tracks} tracks`);
  element("summary").textContent = facts.join(", ");
  const share = (view.until - loaded.start) / (loaded.histogram.high - loaded.start);
  element("until").value = Math.min(share, 1) * element("until").max;
  drawCharts();
}

function goToEvent(number) {
  if (scene.events === 0) return;
  if (Number.isInteger(number)) view.event = Math.min(Math.max(number, 0), scene.events - 1);
  showSelection([["", "Click on the picture."]]);
  loadEvent();
}

function slideTime() {
  if (!shownEvent) return;
  const share = element("until").value / element("until").max;
  view.until = share === 1 ? Infinity : shownEvent.start + share * (shownEvent.histogram.high - shownEvent.start);
  drawCharts();
  redraw();
}

async function placeCamera(where) {
  const camera = await ask("camera", { ...where, event: view.event, size: pictureSize() });
  view.camera = new OrbitCamera(camera, view.camera.sceneSize);
  redraw();
}

const reachAlong = (normal) => dot(normal.map(Math.abs), extent) / 2;

function slideCut() {
  const { normal } = view.cut;
  view.cut.offset = dot(normal, middle) + element("cut-offset").value * reachAlong(normal);
  redraw();
}

function chooseCut() {
  const choice = element("cut").value;
  element("cut-offset").hidden = choice === "";
  view.cut = choice && { normal: choice === "front" ? scaled(-1, view.camera.forward) : choice.split(",").map(Number) };
  if (view.cut) slideCut();
  else redraw();
}

/** The face that gives most of the colour under the pointer, or a channel seen through it. */
async function faceAt(pointer) {
  const at = [pointer.offsetX, pointer.offsetY].map((value) => Math.max(Math.floor(value), 0) + 0.5);
  const faces = await ask("pick", { ...settings(), size: pictureSize(), at: at.join(",") });
  const channels = faces.filter((face) => "channel" in face && face.share > 0.1);
  const [face] = [...(channels.length > 0 ? channels : faces)].sort((a, b) => b.share - a.share);
  return { face, inFront: faces.slice(0, faces.indexOf(face)) };
}

function showSelection(rows) {
  const cell = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  element("selection").replaceChildren(...rows.flatMap(([name, value]) => [cell("dt", name), cell("dd", value)]));
}

async function identify(pointer) {
  const { face, inFront } = await faceAt(pointer);
  if (!face) return showSelection([["", "Nothing is there."]]);
  const rows = [
    ["Solid", `${face.solid} (copy ${face.copy}, part ${face.part})`],
    ["Channel", face.channel ?? "none"],
    ["Inside", face.inside],
    ["Outside", face.outside],
    ["Surface", face.surface || "none"],
    ["Point", `${face.position.map((mm) => mm.toFixed(1)).join(", ")} mm`],
  ];
  if ("time" in face) rows.push(["Time", `${face.time.toFixed(2)} ns`]);
  if ("charge" in face) rows.push(["Charge", rounded(face.charge)]);
  if (inFront.length > 0) rows.push(["Seen through", inFront.map((f) => `${f.solid} (${f.inside})`).join(", ")]);
  showSelection(rows);
}

async function centre(pointer) {
  const { face } = await faceAt(pointer);
  if (face) view.camera.centreOn(face.position);
  redraw();
}

function fly(steps) {
  view.camera.fly(steps);
  redraw();
}

const keys = new Map([
  ["arrowleft", () => goToEvent(view.event - 1)],
  ["arrowright", () => goToEvent(view.event + 1)],
  ["w", () => fly(1)],
  ["s", () => fly(-1)],
]);

steerWith(picture, () => view.camera, redraw, identify);
picture.ondblclick = centre;
element("previous").onclick = keys.get("arrowleft");
element("next").onclick = keys.get("arrowright");
element("event").onchange = () => goToEvent(element("event").valueAsNumber);
element("until").oninput = slideTime;
element("outside").onclick = () => placeCamera({});
element("inside").onclick = () => placeCamera({ inside: 1 });
element("cut").onchange = chooseCut;
element("cut-offset").oninput = slideCut;
element("color-by").onchange = () => {
  view.colorBy = element("color-by").value;
  loadEvent();
};
element("tracks").onchange = () => {
  view.tracks = element("tracks").checked ? scene.tracks || DEFAULT_TRACKS : 0;
  loadEvent();
};
addEventListener("keydown", (event) => {
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  keys.get(event.key.toLowerCase())?.();
});

document.title = `${scene.name} · kodet`;
element("name").textContent = scene.name;
if (view.cut) {
  element("cut").value = "given";
  element("cut-offset").hidden = false;
  element("cut-offset").value = (view.cut.offset - dot(view.cut.normal, middle)) / reachAlong(view.cut.normal);
}
if (scene.events > 0) {
  element("event-controls").hidden = false;
  element("event").max = scene.events - 1;
  element("color-by").value = view.colorBy;
  element("color-by").disabled = !scene.has_charge;
  element("tracks-label").hidden = !scene.has_tracks;
  element("tracks").checked = view.tracks > 0;
  loadEvent();
}
new ResizeObserver(() => {
  drawCharts();
  redraw();
}).observe(picture);
