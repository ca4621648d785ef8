const MOVING_FRAME_MS = 40;
const BAND_MS = 120;
const REST_MS = 150;
const LEAST_PIXELS = 160 * 100;
const MOST_PIXELS = 2560 * 1600;

/**
 * Keeps a canvas up to date with one request at a time. While the view changes, frames have as many pixels
 * as there is time for. At rest they are sharpened in bands, so that a new move never waits for long.
 */
export class FrameLoop {
  constructor(canvas, fetchFrame, report, samples, latency) {
    Object.assign(this, { canvas, fetchFrame, report, samples, latency });
    this.raysPerMs = 2000;
    this.stale = false;
    this.running = false;
    this.wake = () => {};
  }

  refresh() {
    this.stale = true;
    this.wake();
    if (!this.running) this.run();
  }

  async run() {
    this.running = true;
    this.canvas.setAttribute("aria-busy", "true");
    try {
      while (this.stale) {
        this.stale = false;
        const size = this.sizeWithin(Math.min(this.raysWithin(MOVING_FRAME_MS), MOST_PIXELS));
        this.show(await this.load(size, 0, size.height, 1), size);
        if (!this.stale) await this.rest();
        for (const samples of new Set([1, this.samples])) await this.sharpen(samples);
      }
    } catch (error) {
      this.report(error);
    }
    this.running = false;
    this.canvas.setAttribute("aria-busy", "false");
  }

  rest() {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, REST_MS);
    });
  }

  async sharpen(samples) {
    if (this.stale) return;
    const size = this.sizeWithin(MOST_PIXELS);
    this.show(await createImageBitmap(this.canvas), size);
    for (let first = 0, count; first < size.height && !this.stale; first += count) {
      count = Math.min(Math.ceil(this.raysWithin(BAND_MS) / (size.width * samples ** 2)), size.height - first);
      const band = await this.load(size, first, count, samples);
      this.canvas.getContext("2d").drawImage(band, 0, first);
      band.close();
    }
  }

  raysWithin(ms) {
    return Math.max(this.raysPerMs * ms, LEAST_PIXELS);
  }

  sizeWithin(pixels) {
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min(Math.sqrt(pixels / Math.max(clientWidth * clientHeight, 1)), devicePixelRatio);
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(scale * side), 1));
    return { width, height };
  }

  async load({ width, height }, first, count, samples) {
    const start = performance.now();
    const png = await this.fetchFrame({ size: `${width}x${height}`, rows: `${first},${count}`, samples });
    // Fewer pixels cannot shorten a tunnel's round trip, so that is not counted.
    const ms = performance.now() - start;
    const rate = (width * count) / Math.max(ms - this.latency, ms / 4);
    if (samples === 1) this.raysPerMs = Math.min(Math.sqrt(this.raysPerMs * rate), rate * 1.2);
    return createImageBitmap(png);
  }

  show(image, size) {
    Object.assign(this.canvas, size);
    this.canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    image.close();
  }
}
