import type uPlot from 'uplot';
import type { Place } from '../../lib/lab.ts';
import { Plot } from '../ui/plot.tsx';

/** Draws at places given in the plane's own coordinates. Sizes are in CSS pixels. */
export class Pen {
  readonly #plot: uPlot;

  constructor(plot: uPlot) {
    this.#plot = plot;
  }

  #at([across, up]: Place): Place {
    return [this.#plot.valToPos(across, 'x', true), this.#plot.valToPos(up, 'y', true)];
  }

  #stroke(path: Path2D, colour: string, width: number): void {
    const { ctx } = this.#plot;
    Object.assign(ctx, { strokeStyle: colour, lineWidth: width * devicePixelRatio, lineJoin: 'round' });
    ctx.setLineDash([]);
    ctx.stroke(path);
  }

  /** Fills the whole plane. */
  cover(image: CanvasImageSource): void {
    const { ctx, bbox } = this.#plot;
    ctx.drawImage(image, bbox.left, bbox.top, bbox.width, bbox.height);
  }

  line(places: Place[], colour: string, width: number): void {
    this.#stroke(new Path2D(`M${places.map((place) => this.#at(place)).join('L')}`), colour, width);
  }

  rings(places: Place[], colour: string, radius: number, width: number): void {
    for (const place of places) {
      const ring = new Path2D();
      ring.arc(...this.#at(place), radius * devicePixelRatio, 0, 2 * Math.PI);
      this.#stroke(ring, colour, width);
    }
  }

  dots(places: Place[], colour: string, radius: number): void {
    this.rings(places, colour, radius / 2, radius);
  }

  /** Writes in the middle of a place. */
  write(place: Place, text: string, colour: string): void {
    const { ctx } = this.#plot;
    const font = `600 ${11 * devicePixelRatio}px sans-serif`;
    Object.assign(ctx, { fillStyle: colour, font, textAlign: 'center', textBaseline: 'middle' });
    ctx.fillText(text, ...this.#at(place));
  }
}

interface Props {
  label: string;
  low: Place;
  high: Place;
  axes?: [across: string, up: string];
  height: number;
  draw(pen: Pen): void;
  onPick?(place: Place): void;
}

/** Two axes with anything drawn between them. */
export function Plane({ label, low, high, axes, height, draw, onPick }: Props) {
  const scale = (axis: 0 | 1): uPlot.Scale => ({ time: false, range: [low[axis], high[axis]] });
  const paint = (plot: uPlot): void => {
    const { left, top, width, height } = plot.bbox;
    const inside = new Path2D();
    inside.rect(left, top, width, height);
    plot.ctx.save();
    plot.ctx.clip(inside);
    draw(new Pen(plot));
    plot.ctx.restore();
  };
  const listen = (plot: uPlot): void =>
    plot.over.addEventListener('click', ({ offsetX, offsetY }) =>
      onPick?.([plot.posToVal(offsetX, 'x'), plot.posToVal(offsetY, 'y')]),
    );
  const options = {
    scales: { x: scale(0), y: scale(1) },
    cursor: { show: false },
    hooks: { draw: [paint], ready: [listen] },
  };
  const nothing = [{ name: label, values: [null, null] }];
  return (
    <Plot
      label={label}
      x={[low[0], high[0]]}
      lines={nothing}
      xLabel={axes?.[0]}
      yLabel={axes?.[1]}
      height={height}
      options={options}
    />
  );
}
