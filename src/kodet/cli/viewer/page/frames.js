const MOVING_FRAME_MS = 45;
const REST_MS = 180;
const SMOOTHING_MS = 700;
const LEAST_PIXELS = 96 * 64;
const MOST_PIXELS = 2560 * 1600;

/** Keeps a canvas up to date with one request at a time: coarse while the view changes, then sharp. */
export class FrameLoop {
  constructor(canvas, fetchFrame, report, samples) {
    Object.assign(this, { canvas, fetchFrame, report, samples });
    this.movingPixels = 320 * 240;
    this.changes = 0;
    this.running = false;
    this.wake = () => {};
  }

  refresh() {
    this.changes += 1;
    this.wake();
    if (!this.running) this.run();
  }

  async run() {
    this.running = true;
    this.canvas.setAttribute("aria-busy", "true");
    try {
      for (let drawn = -1; drawn !== this.changes; ) {
        drawn = this.changes;
        const quick = await this.draw(this.movingPixels, 1);
        this.movingPixels = Math.max(quick.pixels * Math.min(MOVING_FRAME_MS / quick.ms, 1.5), LEAST_PIXELS);
        if (drawn === this.changes) await this.rest();
        if (drawn !== this.changes) continue;
        const sharp = await this.draw(MOST_PIXELS, 1);
        const affordable = sharp.ms * this.samples ** 2 < SMOOTHING_MS;
        if (drawn === this.changes && this.samples > 1 && affordable) await this.draw(MOST_PIXELS, this.samples);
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

  async draw(mostPixels, samples) {
    const { clientWidth, clientHeight } = this.canvas;
    const scale = Math.min(Math.sqrt(mostPixels / Math.max(clientWidth * clientHeight, 1)), devicePixelRatio);
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(Math.round(scale * side), 1));
    const start = performance.now();
    const image = await createImageBitmap(await this.fetchFrame({ size: `${width}x${height}`, samples }));
    Object.assign(this.canvas, { width, height });
    this.canvas.getContext("2d").drawImage(image, 0, 0);
    image.close();
    return { pixels: width * height, ms: performance.now() - start };
  }
}
