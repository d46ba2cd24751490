// Where the cone and the samples are drawn. Both are given as amounts of the fitted sources, so the picture stands
// still while a corner is moved. Two sources are seen from the side, and three from above.
import type { TypedArray } from '../../lib/index.ts';
import { levelsOf } from '../../lib/levels.ts';
import type { Point } from '../viewer/viewport.ts';

export interface Projection {
  /** Where the edges of a cone meet, if that is in view. */
  apex?: Point;
  /** The place of a sample, if it is bright enough and is made mostly of the sources in view. */
  dot(amounts: number[]): Point | undefined;
  /** The place of a mixing column. */
  corner(amounts: number[]): Point;
  /** The amounts of a column whose corner has been moved. */
  moved(amounts: number[], to: Point): number[];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The point a·u + b·v from an origin, and back. */
function frame(origin: Point, u: Point, v: Point) {
  const area = u.x * v.y - u.y * v.x;
  return {
    place: (a: number, b: number): Point => ({ x: origin.x + a * u.x + b * v.x, y: origin.y + a * u.y + b * v.y }),
    shares({ x, y }: Point): [number, number] {
      const [dx, dy] = [x - origin.x, y - origin.y];
      return [(dx * v.y - dy * v.x) / area, (dy * u.x - dx * u.y) / area];
    },
  };
}

const apex = { x: 0.12, y: 0.88 };
const wedge = frame(apex, { x: 0.66, y: -0.14 }, { x: 0.14, y: -0.66 });
const triangle = frame({ x: 0.5, y: 0.19 }, { x: -0.33, y: 0.57 }, { x: 0.33, y: 0.57 });

/** Dimmer samples, as a share of a source's bright level, are mostly noise, and would scatter all over the triangle. */
const leastBrightness = 0.12;
/** A sample is drawn only if the three sources in view make up this share of it. */
const leastShareInView = 0.5;

/** `sources` are the samples' amounts, and `shown` picks two or three of them. */
export function projection(sources: TypedArray[], shown: number[]): Projection {
  // Each source is measured against its own bright level, so that a dim one is as easy to see.
  const levels = sources.map((values) => Math.abs(levelsOf(values)[1]) || 1);
  const inView = (amounts: number[]) => shown.map((j) => (amounts[j] ?? 0) / (levels[j] ?? 1));
  const inFull = (amounts: number[], visible: number[], size: number) =>
    amounts.map((amount, j) =>
      shown.includes(j) ? (visible[shown.indexOf(j)] ?? 0) * size * (levels[j] ?? 1) : amount,
    );

  if (shown.length === 2) {
    const lengthOf = (amounts: number[]) => Math.hypot(...inView(amounts));
    const place = ([a = 0, b = 0]: number[], size: number) => wedge.place(a / size, b / size);
    return {
      apex,
      dot: (amounts) => place(inView(amounts), 1.05),
      corner: (amounts) => place(inView(amounts), lengthOf(amounts) || 1),
      moved: (amounts, to) =>
        inFull(amounts, wedge.shares(to), lengthOf(amounts) / (Math.hypot(...wedge.shares(to)) || 1)),
    };
  }
  function corner(amounts: number[]): Point {
    const visible = inView(amounts);
    return triangle.place((visible[1] ?? 0) / (sum(visible) || 1), (visible[2] ?? 0) / (sum(visible) || 1));
  }
  return {
    corner,
    dot(amounts) {
      const [visible, all] = [sum(inView(amounts)), sum(amounts.map((amount, j) => amount / (levels[j] ?? 1)))];
      return visible > leastBrightness && visible > leastShareInView * all ? corner(amounts) : undefined;
    },
    moved(amounts, to) {
      const [b, c] = triangle.shares(to);
      return inFull(amounts, [1 - b - c, b, c], sum(inView(amounts)));
    },
  };
}
