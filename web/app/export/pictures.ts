// The panels as they are shown, for a figure or for the eye: a whole plane at full size, or a slide's part in view.
import { writeZip } from '../../lib/index.ts';
import { saveThroughScratch } from '../storage/scratch-files.ts';
import { pause } from '../ui/pause.ts';
import { gain, type Scene, sceneOf } from '../viewer/display.ts';
import { type Panel, paint } from '../viewer/paint.ts';
import { wantedPart } from '../viewer/painting.tsx';
import { scaleBarFor } from '../viewer/scale-bar.tsx';
import { cornersInView, fullSize, pixelsBetween } from '../viewer/viewport.ts';
import type { Input } from '../work/input.ts';
import { type Call, runJob } from '../work/jobs.ts';
import { type Preview, preview, previewOfWindow, previewsDone } from '../work/preview.ts';
import { planeFitsInMemory, reducedToFit, resolutionFor } from '../work/windows.ts';
import { fileName } from './files.ts';

/** The most pixels of a picture of a slide. It fills a printed page. */
const mostPixels = 2 ** 23;
/** The scale bar's text is this share of the picture's width high, and never too small to read. */
const [textShare, smallestText] = [1 / 30, 9];

/** Draws the bar in the lower right corner, in white with a black edge. */
function drawScaleBar(context: OffscreenCanvasRenderingContext2D, pixelsAcross: number): void {
  const bar = scaleBarFor(pixelsAcross);
  if (!bar) return;
  const { width, height } = context.canvas;
  const size = Math.round(Math.max(textShare * width, smallestText));
  const [length, thickness] = [Math.round(bar.share * width), Math.ceil(size / 4)];
  const box = [width - size - length, height - size - thickness, length, thickness] as const;
  const text = [bar.text, width - size, height - size - 2 * thickness] as const;
  const style = { font: `${size}px sans-serif`, textAlign: 'right', fillStyle: '#fff', lineJoin: 'round' };
  Object.assign(context, { ...style, lineWidth: thickness / 2 });
  context.strokeRect(...box);
  context.fillRect(...box);
  context.strokeText(...text);
  context.fillText(...text);
}

async function pictureOf(panel: Panel, { surface, window }: Scene): Promise<Blob> {
  const area = window ? wantedPart(window) : { left: 0, top: 0, ...surface };
  const { width, height } = area;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The picture is too large for this browser to draw. Download the sources instead.');
  const image = await paint(panel, surface, area, 1, gain.value);
  for (let y = 0; panel.flipped && y < height; y++) new Uint32Array(image.data.buffer, 4 * y * width, width).reverse();
  context.putImageData(image, 0, 0);
  drawScaleBar(context, width * (window?.resolution.across ?? 1));
  await pause();
  return context.canvas.convertToBlob();
}

function partToDraw(overview: Preview, call: Call): Promise<Preview> {
  const { input } = overview.work;
  if (planeFitsInMemory(input))
    return previewOfWindow(overview, [resolutionFor(input, 1), { left: 0, top: 0, ...fullSize.value }], call);
  return previewOfWindow(
    overview,
    reducedToFit(input, pixelsBetween(...cornersInView(), fullSize.value), mostPixels),
    call,
  );
}

export async function savePictures(input: Input): Promise<void> {
  // An edit that was entered by this very click has not been drawn yet.
  await previewsDone();
  const shown = preview.value;
  if (!shown) return;
  await runJob('Drawing', async (call) => {
    const { signal, onProgress } = call;
    const scene = sceneOf(shown.window ? await partToDraw(shown, call) : shown);
    const panels = (['before', 'after'] as const).flatMap((side) => scene[side].map((panel) => ({ side, panel })));
    const files: File[] = [];
    for (const { side, panel } of panels) {
      signal.throwIfAborted();
      files.push(new File([await pictureOf(panel, scene)], `${side} ${panel.name}.png`));
      onProgress({ stage: 'Drawing', fraction: files.length / panels.length });
    }
    await saveThroughScratch(fileName(input, 'pictures', 'zip'), (sink) => writeZip(files, sink, { signal }));
  });
}
