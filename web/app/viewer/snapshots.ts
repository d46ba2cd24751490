// The panels as they are shown, at full size, for a figure or for the eye.
import { collect } from '../storage/sinks.ts';
import { writeZip } from '../ui/archive.ts';
import { download } from '../ui/download.ts';
import { pause } from '../ui/pause.ts';
import { fileName } from '../work/exports.ts';
import type { Input } from '../work/input.ts';
import { runJob } from '../work/jobs.ts';
import { gain, panels } from './look.ts';
import { type Panel, paint, type Surface } from './paint.ts';

const pixelsAtOnce = 2 ** 19;

async function pictureOf(panel: Panel, surface: Surface, signal: AbortSignal): Promise<Blob> {
  const { width, height } = surface;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  if (!context) throw new Error('The picture is too large for this browser to draw. Download the sources instead.');
  if (panel.flipped) context.setTransform(-1, 0, 0, 1, width, 0);
  const rows = Math.ceil(pixelsAtOnce / width);
  for (let top = 0; top < height; top += rows) {
    const band = paint(panel, surface, { left: 0, top, width, height: Math.min(rows, height - top) }, 1, gain.value);
    context.drawImage(await createImageBitmap(band), 0, top);
    await pause();
    signal.throwIfAborted();
  }
  return context.canvas.convertToBlob();
}

export async function savePictures(input: Input): Promise<void> {
  if (!panels.value) return;
  const { before, after, surface } = panels.value;
  const shown = [
    ...before.map((panel) => ['before', panel] as const),
    ...after.map((panel) => ['after', panel] as const),
  ];
  await runJob('Drawing', async ({ signal, onProgress }) => {
    const files: File[] = [];
    for (const [side, panel] of shown) {
      files.push(new File([await pictureOf(panel, surface, signal)], `${side} ${panel.name}.png`));
      onProgress({ stage: 'Drawing', fraction: files.length / shown.length });
    }
    download(fileName(input, 'pictures', 'zip'), await collect((sink) => writeZip(files, sink, signal)));
  });
}
