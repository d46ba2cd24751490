// Pressing a button takes the focus from a box, which enters what was typed there. If the page were drawn again at
// once, the button could move from under the pointer before it is released, and the click would be lost.
import { options } from 'preact';

/** Things that act when the pointer is released. Those that are dragged must be drawn while it is down. */
const clickable = 'a, label, summary, input[type=checkbox], input[type=radio], .button, .sample';

/** Puts off drawing from the moment that a press enters a box's text until that press has become a click. */
export function keepClicksSteady(): void {
  let pressing = false;
  let waiting: (() => void)[] | undefined;
  options.debounceRendering = (draw) => (waiting ? waiting.push(draw) : queueMicrotask(draw));
  function release(): void {
    const draws = waiting ?? [];
    pressing = false;
    waiting = undefined;
    for (const draw of draws) draw();
  }
  // These listen on the way down, so the page is drawn before the click's own handler runs, with the entered text.
  const early = { capture: true };
  addEventListener(
    'pointerdown',
    ({ target }) => (pressing = target instanceof Element && target.closest(clickable) !== null),
    early,
  );
  addEventListener('change', () => (waiting ??= pressing ? [] : undefined), early);
  addEventListener('click', release, early);
  // A press may also end in no click.
  for (const type of ['pointerup', 'pointercancel', 'contextmenu'])
    addEventListener(type, () => setTimeout(release), early);
}
