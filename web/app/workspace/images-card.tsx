// The images of a file that holds several, such as scenes or stage positions.
import './images.css';
import { useEffect, useRef } from 'preact/hooks';
import type { ImageSummary } from '../../lib/index.ts';
import type { SeriesImage } from '../batch/recordings.ts';
import { applyToImages } from '../batch/starting.ts';
import { Button } from '../ui/controls.tsx';
import { counted, stemOf } from '../ui/format.ts';
import type { Origin } from '../work/input.ts';
import { product } from '../work/layout.ts';
import { reread } from '../work/opening/opening.ts';
import { fitImagesTogether, imagesFittedTogether } from '../work/priors/together.ts';
import { currentSettings, type Work } from '../work/session.ts';
import { thumbnailOf } from './thumbnail.ts';

/** It is drawn when it first comes into view, since a plate has hundreds. */
function Thumbnail({ origin, series }: { origin: Origin; series: number }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const leaving = new AbortController();
    const observer = new IntersectionObserver(async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      const image = await thumbnailOf(origin, series, leaving.signal);
      if (!image) return;
      [canvas.width, canvas.height] = [image.width, image.height];
      canvas.getContext('2d')?.putImageData(image, 0, 0);
    });
    observer.observe(canvas);
    return () => {
      observer.disconnect();
      leaving.abort();
    };
  }, [origin.id, series]);
  return <canvas ref={ref} />;
}

/** A long name is broken after an underscore or a slash, rather than within a word. */
const breakable = (name: string) => name.split(/(?<=[_/])/).flatMap((part, i) => [part, <wbr key={i} />]);

function sizeOf({ channelCount, shape }: ImageSummary): string {
  const planes = product(shape.slice(0, -2));
  const stack = planes > 1 ? [counted(planes, 'plane')] : [];
  return [counted(channelCount, 'channel'), ...stack, `${shape.at(-1)} × ${shape.at(-2)}`].join(' · ');
}

export function ImagesCard({ input, result }: Work) {
  const { origin, description } = input;
  const { images = [], series: shown = 0 } = description.metadata ?? {};
  if (images.length < 2) return null;
  // One model can serve only images with as many channels.
  const alike = images.flatMap(({ name, channelCount }, series): SeriesImage[] =>
    channelCount === images[shown]?.channelCount ? [{ name: `${stemOf(origin.name)}-${name}`, series }] : [],
  );
  const together = imagesFittedTogether(currentSettings()).length > 0;
  const everyOne = images.length === 2 ? 'both' : `all ${images.length}`;
  const all = alike.length === images.length ? everyOne : `the ${alike.length} with these channels`;
  return (
    <section class="card stack" aria-label="Images in the file">
      <h2>{counted(images.length, 'image')} in the file</h2>
      <ul class="images">
        {images.map((image, series) => (
          <li key={series}>
            <button
              type="button"
              aria-pressed={series === shown}
              title={sizeOf(image)}
              onClick={() => series !== shown && reread(origin, { series, axes: undefined })}
            >
              <Thumbnail origin={origin} series={series} />
              <span>{breakable(image.name)}</span>
            </button>
          </li>
        ))}
      </ul>
      {together && <p class="muted">One model is fitted on {all}.</p>}
      {alike.length > 1 && input.channelNames.length > 1 && (
        <div class="row">
          <Button onClick={() => fitImagesTogether(together ? [] : alike)}>
            {together ? 'Fit on this one alone' : `Fit on ${all}`}
          </Button>
          <Button disabled={!result} onClick={() => applyToImages(alike)}>
            Apply to {all}
          </Button>
        </div>
      )}
    </section>
  );
}
