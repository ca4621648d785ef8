export const add = (a, b) => a.map((value, i) => value + b[i]);
export const scaled = (factor, a) => a.map((value) => factor * value);
export const minus = (a, b) => add(a, scaled(-1, b));
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (a) => scaled(1 / Math.hypot(...a), a);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function turned(vector, axis, angle) {
  const along = scaled(dot(vector, axis), axis);
  return add(along, add(scaled(Math.cos(angle), minus(vector, along)), scaled(Math.sin(angle), cross(axis, vector))));
}

/** Moves are given in heights of the picture. */
export class OrbitCamera {
  constructor({ position, target, up, fov }, sceneSize) {
    Object.assign(this, { position, target, up: unit(up), fov, sceneSize });
  }

  get distance() {
    return Math.hypot(...minus(this.target, this.position));
  }

  get forward() {
    return unit(minus(this.target, this.position));
  }

  get right() {
    const across = cross(this.forward, this.up);
    if (Math.hypot(...across) >= 1e-9) return unit(across);
    return unit(cross(this.forward, Math.abs(this.forward[1]) < 0.9 ? [0, 1, 0] : [0, 0, 1]));
  }

  orbit(x, y) {
    const fromPole = Math.acos(clamp(-dot(this.forward, this.up), -1, 1));
    const tilt = clamp(fromPole - Math.PI * y, 0.01, Math.PI - 0.01) - fromPole;
    const arm = turned(minus(this.position, this.target), this.right, tilt);
    this.position = add(this.target, turned(arm, this.up, -Math.PI * x));
  }

  pan(x, y) {
    const height = 2 * this.distance * Math.tan(this.fov / 2);
    this.shift(add(scaled(-x * height, this.right), scaled(y * height, cross(this.right, this.forward))));
  }

  zoom(factor) {
    const distance = clamp(factor * this.distance, 1e-6 * this.sceneSize, 100 * this.sceneSize);
    this.position = add(this.target, scaled(-distance, this.forward));
  }

  fly(steps) {
    this.shift(scaled(0.05 * steps * this.distance, this.forward));
  }

  centreOn(point) {
    if (Math.hypot(...minus(point, this.position)) > 1e-6 * this.sceneSize) this.target = point;
  }

  shift(offset) {
    this.position = add(this.position, offset);
    this.target = add(this.target, offset);
  }
}

/** Lets the pointer steer `camera()`, and calls `moved` after each move and `clicked` for a press without one. */
export function steerWith(element, camera, moved, clicked) {
  let drag = null;
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, y: event.clientY, pans: event.button !== 0 || event.shiftKey, begun: false };
  });
  element.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
    if (!drag.begun && Math.hypot(x, y) < 4) return;
    Object.assign(drag, { x: event.clientX, y: event.clientY, begun: true });
    camera()[drag.pans ? "pan" : "orbit"](x / element.clientHeight, y / element.clientHeight);
    moved();
  });
  element.addEventListener("pointerup", (event) => {
    if (drag && !drag.begun && event.button === 0) clicked(event);
    drag = null;
  });
  element.addEventListener("pointercancel", () => (drag = null));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera().zoom(Math.exp(clamp(pixels, -300, 300) / 700));
      moved();
    },
    { passive: false },
  );
}
