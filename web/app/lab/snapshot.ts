import { token } from '../ui/theme.ts';

/** Something to paint, and where it is on the page. */
interface Mark {
  box: DOMRect;
  paint(pen: CanvasRenderingContext2D): void;
}

function wordsOf(text: Text, style: CSSStyleDeclaration): Mark[] {
  return [...text.data.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const range = new Range();
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const box = range.getClientRects()[0] ?? range.getBoundingClientRect();
    const paint = (pen: CanvasRenderingContext2D): void => {
      pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
      pen.fillStyle = style.color;
      pen.fillText(word, box.x, box.y + pen.measureText(word).fontBoundingBoxAscent);
    };
    return { box, paint };
  });
}

/** A canvas, or a bottom border: a table's rule, or a line of a legend. */
function shapeOf(element: Element, style: CSSStyleDeclaration): Mark[] {
  const box = element.getBoundingClientRect();
  if (element instanceof HTMLCanvasElement) {
    return [{ box, paint: (pen) => pen.drawImage(element, box.x, box.y, box.width, box.height) }];
  }
  const thickness = Number.parseFloat(style.borderBottomWidth);
  const paint = (pen: CanvasRenderingContext2D): void => {
    const y = element.matches('.u-marker') ? box.y + box.height / 2 : box.bottom;
    pen.setLineDash(style.borderBottomStyle === 'dashed' ? [4, 3] : []);
    pen.strokeStyle = style.borderBottomColor;
    pen.lineWidth = thickness;
    pen.stroke(new Path2D(`M${box.x} ${y}H${box.right}`));
  };
  return thickness && element.matches('td, th, .u-marker') ? [{ box, paint }] : [];
}

function marksOf(element: Element): Mark[] {
  const style = getComputedStyle(element);
  if (style.display === 'none' || element.matches('.unseen, button')) return [];
  const inner = [...element.childNodes].flatMap((child) =>
    child instanceof Text ? wordsOf(child, style) : child instanceof Element ? marksOf(child) : [],
  );
  return [...shapeOf(element, style), ...inner];
}

/** In CSS pixels. */
const margin = 20;
/** The picture's pixels for each CSS pixel, which keeps its text sharp in print. */
const pixelRatio = 2;

/** A PNG of an element's text, tables and canvases, as they are laid out, including what is scrolled out of view. */
export function snapshot(element: Element): Promise<Blob> {
  const marks = marksOf(element);
  const extent = (edge: (box: DOMRect) => number): number =>
    marks.reduce((most, { box }) => Math.max(most, edge(box)), -Infinity) + margin;
  const [left, top] = [-extent((box) => -box.left), -extent((box) => -box.top)];
  const [width, height] = [extent((box) => box.right) - left, extent((box) => box.bottom) - top];
  const canvas = new OffscreenCanvas(pixelRatio * width, pixelRatio * height);
  const pen = canvas.getContext('2d') as unknown as CanvasRenderingContext2D;
  pen.fillStyle = token('surface');
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(pixelRatio, pixelRatio);
  pen.translate(-left, -top);
  for (const mark of marks) mark.paint(pen);
  return canvas.convertToBlob();
}
