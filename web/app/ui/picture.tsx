import { useEffect, useRef } from 'preact/hooks';
import { type Levels, levelsOf } from '../../lib/levels.ts';

interface Props {
  values: ArrayLike<number>;
  width: number;
  height: number;
  caption: string;
  /** From the values' percentiles by default. */
  levels?: Levels;
}

/** A small greyscale picture, as wide as its container. */
export function Picture({ values, width, height, caption, levels }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const [low, high] = levels ?? levelsOf(values);
    const image = new ImageData(width, height);
    image.data.fill(255);
    for (let t = 0; t < width * height; t++)
      image.data.fill((((values[t] ?? 0) - low) * 255) / (high - low), 4 * t, 4 * t + 3);
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [values, width, height, levels]);
  return (
    <figure class="picture">
      <canvas ref={canvas} width={width} height={height} />
      <figcaption>{caption}</figcaption>
    </figure>
  );
}
