import { useEffect, useRef } from 'preact/hooks';
import { isDark, token } from '../ui/theme.ts';
import type { Point } from '../viewer/viewport.ts';

const side = 640;

/** A square of dots, whose places are shares of its sides. */
export function Dots({ dots, label }: { dots: Point[]; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scheme = isDark.value;
  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context) return;
    context.clearRect(0, 0, side, side);
    context.fillStyle = token('text');
    context.globalAlpha = Math.min(0.6, Math.max(0.16, 2000 / dots.length));
    const size = Math.min(7, Math.max(3, 420 / Math.sqrt(dots.length)));
    for (const { x, y } of dots) context.fillRect(x * side - size / 2, y * side - size / 2, size, size);
  }, [dots, scheme]);
  return <canvas ref={canvas} width={side} height={side} role="img" aria-label={label} />;
}
