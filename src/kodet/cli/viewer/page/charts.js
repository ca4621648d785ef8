const INK = "#ecf0f6";
const FAINT = "#97a3b8";

/** Clears a canvas for drawing in CSS pixels. */
function begin(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, width, height };
}

function write(pen, words, x, y, align, color) {
  pen.textAlign = align;
  pen.fillStyle = color;
  pen.fillText(words, x, y);
}

function colorAt(spectrum, share) {
  return `rgb(${spectrum[Math.round(Math.min(Math.max(share, 0), 1) * (spectrum.length - 1))]})`;
}

export function drawColorBar(canvas, legend, spectrum) {
  const { pen, width, height } = begin(canvas);
  const [left, right, top, bottom] = [14, 32, 48, height - 24];
  write(pen, legend.title, width / 2, 16, "center", INK);
  const gradient = pen.createLinearGradient(0, bottom, 0, top);
  spectrum.forEach((color, i) => gradient.addColorStop(i / (spectrum.length - 1), `rgb(${color})`));
  pen.fillStyle = gradient;
  pen.beginPath();
  pen.moveTo(left, top);
  pen.lineTo((left + right) / 2, top - (legend.above ? 16 : 0));
  pen.lineTo(right, top);
  pen.lineTo(right, bottom);
  pen.lineTo((left + right) / 2, bottom + (legend.below ? 16 : 0));
  pen.lineTo(left, bottom);
  pen.fill();
  for (const { share, label } of legend.ticks) {
    const y = bottom - share * (bottom - top);
    write(pen, label, right + 8, y, "left", INK);
    pen.fillRect(right, y - 0.5, 4, 1);
  }
}

/** The bars take the picture's colours if `timeScale` is given, and fade after `until`. */
export function drawHistogram(canvas, histogram, timeScale, spectrum, until) {
  const { pen, width, height } = begin(canvas);
  const { low, high, counts, earlier, later, axis } = histogram;
  const [left, span, top, bottom] = [8, width - 16, 22, height - 32];
  const peak = Math.max(...counts);
  const step = span / counts.length;
  counts.forEach((count, bin) => {
    const time = low + ((bin + 0.5) / counts.length) * (high - low);
    const size = count > 0 ? Math.max((count / peak) * (bottom - top), 1) : 0;
    pen.globalAlpha = time <= until ? 1 : 0.25;
    pen.fillStyle = timeScale ? colorAt(spectrum, (time - timeScale.low) / (timeScale.high - timeScale.low)) : FAINT;
    pen.fillRect(left + bin * step, bottom - size, step - 1, size);
  });
  pen.globalAlpha = 1;
  write(pen, `channels (peak ${peak})`, left, 10, "left", FAINT);
  const beyond = [earlier > 0 && `${earlier} earlier`, later > 0 && `${later} later`].filter(Boolean);
  write(pen, beyond.join(", "), left + span, 10, "right", FAINT);
  pen.fillRect(left, bottom, span, 1);
  for (const { share, label } of axis.ticks) {
    write(pen, label, left + share * span, bottom + 12, "center", FAINT);
    pen.fillRect(left + share * span, bottom, 1, 4);
  }
  write(pen, axis.title, width / 2, height - 7, "center", FAINT);
}
