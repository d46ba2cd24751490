// The panels as they are shown, at full size, for a figure or for the eye.
import { writeZip } from '../../lib/index.ts';
import { saveThroughScratch } from '../storage/scratch-files.ts';
import { pause } from '../ui/pause.ts';
import { gain, panels } from '../viewer/display.ts';
import { type Panel, paint, type Surface } from '../viewer/paint.ts';
import type { Input } from '../work/input.ts';
import { runJob } from '../work/jobs.ts';
import { previewsDone } from '../work/preview.ts';
import { fileName } from './files.ts';

async function pictureOf(panel: Panel, surface: Surface): Promise<Blob> {
  const { width, height } = surface;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The picture is too large for this browser to draw. Download the sources instead.');
  const image = await paint(panel, surface, { left: 0, top: 0, width, height }, 1, gain.value);
  for (let y = 0; panel.flipped && y < height; y++) new Uint32Array(image.data.buffer, 4 * y * width, width).reverse();
  context.putImageData(image, 0, 0);
  await pause();
  return context.canvas.convertToBlob();
}

export async function savePictures(input: Input): Promise<void> {
  // An edit that was entered by this very click has not been drawn yet.
  await previewsDone();
  if (!panels.value) return;
  const { before, after, surface } = panels.value;
  const shown = [
    ...before.map((panel) => ['before', panel] as const),
    ...after.map((panel) => ['after', panel] as const),
  ];
  await runJob('Drawing', async ({ signal, onProgress }) => {
    const files: File[] = [];
    for (const [side, panel] of shown) {
      signal.throwIfAborted();
      files.push(new File([await pictureOf(panel, surface)], `${side} ${panel.name}.png`));
      onProgress({ stage: 'Drawing', fraction: files.length / shown.length });
    }
    await saveThroughScratch(fileName(input, 'pictures', 'zip'), (sink) => writeZip(files, sink, { signal }));
  });
}
