import 'uplot/dist/uPlot.min.css';
import { useEffect, useRef } from 'preact/hooks';
import type uPlot from 'uplot';
import { isDark, seriesColour, token } from './theme.ts';

export interface Line {
  name: string;
  /** One a value of x; null leaves a gap. */
  values: ArrayLike<number | null>;
  /** The next of the theme's colours by default. */
  colour?: string;
  dashed?: boolean;
  /** Marks each value; with 'only', nothing joins them. */
  points?: boolean | 'only';
  /** A band that is shaded around the line, which must then have a colour of six hexadecimal digits. */
  band?: { low: Line['values']; high: Line['values'] };
}

export interface PlotProps {
  /** Says what the plot shows, to those who cannot see it. */
  label: string;
  /** Rising. */
  x: ArrayLike<number>;
  lines: Line[];
  xLabel?: string;
  yLabel?: string;
  logX?: boolean;
  logY?: boolean;
  height?: number;
  /** Leaves the x axis to a plot below. */
  withoutAxis?: boolean;
  /** Laid over the options made from the rest. */
  options?: Partial<uPlot.Options>;
}

const tick = new Intl.NumberFormat('en', { maximumSignificantDigits: 6, useGrouping: false });
const tickText = (value: number | null): string =>
  value === null
    ? ''
    : value !== 0 && Math.abs(Math.log10(Math.abs(value)) - 1) > 5
      ? value.toExponential(0)
      : tick.format(value);

function axis(label?: string): uPlot.Axis {
  const font = `12px ${token('font')}`;
  const grid = { stroke: token('line'), width: 1 };
  const values = (_: uPlot, ticks: number[]) => ticks.map(tickText);
  return { label, font, labelFont: font, labelSize: 18, stroke: token('muted'), grid, ticks: { show: false }, values };
}

function series({ name, colour, dashed, points }: Line, index: number): uPlot.Series {
  const stroke = colour ?? seriesColour(index);
  return {
    label: name,
    stroke,
    width: 1.5,
    dash: dashed ? [5, 4] : undefined,
    points: { show: !!points, fill: stroke, size: 6 },
    ...(points === 'only' && { paths: () => null }),
  };
}

/** A legend of more lines would take more room than the plot. */
const mostInLegend = 12;

/** The opacity of a band, as two more hexadecimal digits of its colour. */
const bandOpacity = '38';

/** The edges of the bands follow the lines, as series that are not drawn. A wide band does not stretch the axis. */
const edgesOf = (lines: Line[]) => lines.flatMap(({ band }) => (band ? [band.high, band.low] : []));

function bandsOf(lines: Line[]): uPlot.Band[] {
  const first = lines.length + 1;
  return lines
    .filter(({ band }) => band)
    .map(({ colour }, i) => ({ series: [first + 2 * i, first + 2 * i + 1], fill: colour + bandOpacity }));
}

/** The steps between ticks on an axis that counts things, such as channels. */
const wholeSteps = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

function optionsFor(
  { x, lines, xLabel, yLabel, logX, logY, height = 240, withoutAxis, options }: PlotProps,
  width: number,
): uPlot.Options {
  const steps = !logX && Array.from(x).every(Number.isSafeInteger) ? { incrs: wholeSteps } : {};
  return {
    width,
    height,
    // The room on the right is for half of the widest label, which may be centred on the plot's edge.
    padding: [8, 26, withoutAxis ? 6 : 0, 0],
    legend: { show: lines.length > 1 && lines.length <= mostInLegend, live: false },
    scales: { x: { time: false, distr: logX ? 3 : 1 }, y: { distr: logY ? 3 : 1 } },
    axes: [
      withoutAxis ? { ...axis(), ...steps, size: 0, values: () => [] } : { ...axis(xLabel), ...steps, size: 26 },
      { ...axis(yLabel), space: 24 },
    ],
    series: [{}, ...lines.map(series), ...edgesOf(lines).map(() => ({ points: { show: false }, auto: false }))],
    bands: bandsOf(lines),
    ...options,
  };
}

/** A line plot as wide as its container. Dragging zooms in, and a double click out. It is drawn anew on each render. */
export function Plot(props: PlotProps) {
  const box = useRef<HTMLDivElement>(null);
  const scheme = isDark.value;
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    let plot: uPlot | undefined;
    let gone = false;
    const resized = new ResizeObserver(() => plot?.setSize({ width: element.clientWidth, height: plot.height }));
    void import('uplot').then(({ default: UPlot }) => {
      if (gone) return;
      const data = [props.x, ...props.lines.map((line) => line.values), ...edgesOf(props.lines)] as uPlot.AlignedData;
      plot = new UPlot(optionsFor(props, element.clientWidth), data, element);
      resized.observe(element);
    });
    return () => {
      gone = true;
      resized.disconnect();
      plot?.destroy();
    };
  }, [props, scheme]);
  return (
    <div ref={box} class="plot" role="img" aria-label={props.label} style={{ minHeight: `${props.height ?? 240}px` }} />
  );
}
