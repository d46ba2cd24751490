import type { ComponentChildren, ComponentProps } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

type ButtonProps = Omit<ComponentProps<'button'>, 'role'> & { kind?: 'primary' | 'quiet' };

export function Button({ kind, ...rest }: ButtonProps) {
  return <button type="button" class={`button ${kind ?? ''}`} {...rest} />;
}

interface Control<T> {
  label: string;
  value: T;
  onChange(value: T): void;
}

/** Draws a control again after a change. If the change was refused, that puts back the value which still holds. */
function useRedraw(): (after: unknown) => void {
  const [count, setCount] = useState(0);
  return () => setCount(count + 1);
}

/** Each choice is a value and its name for people. */
export type Choices<T> = readonly (readonly [T, string])[];

export function Select<T extends string | number>({
  label,
  value,
  choices,
  onChange,
}: Control<T> & { choices: Choices<T> }) {
  const id = useId();
  const redraw = useRedraw();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        onChange={(event) => redraw(onChange(choices[event.currentTarget.selectedIndex]?.[0] ?? value))}
      >
        {choices.map(([choice, name]) => (
          <option key={choice} value={choice}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A few choices, all in view. */
export function Segmented<T extends string | number>({
  label,
  value,
  choices,
  onChange,
}: Control<T> & { choices: Choices<T> }) {
  const group = useId();
  const redraw = useRedraw();
  return (
    <fieldset class="segmented" aria-label={label}>
      {choices.map(([choice, name]) => (
        <label key={choice}>
          <input type="radio" name={group} checked={choice === value} onChange={() => redraw(onChange(choice))} />
          {name}
        </label>
      ))}
    </fieldset>
  );
}

interface Bounds {
  min?: number;
  max?: number;
  step?: number | 'any';
}

/**
 * The properties of a box whose text counts once it is entered. Until then, drawing the page again keeps what has
 * been typed. `enter` returns false to leave the text for the user to correct.
 */
export function useDraft(value: string | number | undefined, enter: (input: HTMLInputElement) => unknown) {
  const ref = useRef<HTMLInputElement>(null);
  const [entries, setEntries] = useState(0);
  useLayoutEffect(() => {
    if (ref.current) ref.current.value = Number.isNaN(value) ? '' : String(value ?? '');
  }, [value, entries]);
  return {
    ref,
    onChange({ currentTarget }: { currentTarget: HTMLInputElement }) {
      if (enter(currentTarget) !== false) setEntries(entries + 1);
    },
  };
}

/** A text box with no visible label. */
export function TextInput({ label, value, onChange }: Control<string>) {
  const box = useDraft(value, (input) => void onChange(input.value));
  return <input type="text" aria-label={label} {...box} />;
}

/** A number box with no visible label. It reports only numbers within its bounds, and says why it refuses others. */
export function NumberInput({ label, value, onChange, ...bounds }: Control<number> & Bounds) {
  const box = useDraft(value, (input) => input.reportValidity() && onChange(input.valueAsNumber));
  return <input type="number" required aria-label={label} {...bounds} {...box} />;
}

export function NumberField(props: Control<number> & Bounds) {
  return (
    <div class="field">
      <span aria-hidden="true">{props.label}</span>
      <NumberInput {...props} />
    </div>
  );
}

export function Slider({ label, value, onChange, shown, ...bounds }: Control<number> & Bounds & { shown?: string }) {
  return (
    <div class="field slider">
      <span aria-hidden="true">
        {label} {shown}
      </span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={shown}
        {...bounds}
        value={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}

export function Checkbox({ label, value, onChange }: Control<boolean>) {
  const redraw = useRedraw();
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(event) => redraw(onChange(event.currentTarget.checked))} />
      {label}
    </label>
  );
}

export function Notice({ tone, children }: { tone?: 'warn' | 'bad'; children: ComponentChildren }) {
  return (
    <div class={`notice ${tone ?? ''}`} role={tone === 'bad' ? 'alert' : undefined}>
      {children}
    </div>
  );
}

/** Gives the focus back to where it was before the Cancel button took it, or else to the screen's heading. */
function restoreFocus(earlier: Element | null): void {
  if (document.activeElement !== document.body) return;
  if (earlier instanceof HTMLElement) earlier.focus({ preventScroll: true });
  if (document.activeElement === document.body) document.querySelector('h1')?.focus({ preventScroll: true });
}

/** Counts the seconds of a wait, which shows that the page is alive while a step reports nothing. */
function Elapsed() {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const start = performance.now();
    const timer = setInterval(() => setSeconds(Math.round((performance.now() - start) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);
  return <span class="muted elapsed">{seconds > 0 && `${seconds}\u00a0s`}</span>;
}

/** Long work in progress, which Escape cancels too. Before a stage's first step and after its last, the bar is indeterminate. */
export function Working({ stage, fraction, onCancel }: { stage: string; fraction?: number; onCancel(): void }) {
  const focusedBefore = useRef(document.activeElement);
  const cancelled = useRef(false);
  function cancel(): void {
    cancelled.current = true;
    onCancel();
  }
  useLayoutEffect(() => {
    const onKey = ({ key }: KeyboardEvent) => key === 'Escape' && cancel();
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [onCancel]);
  // The focus is lost only once this has been removed.
  useEffect(() => () => cancelled.current && setTimeout(restoreFocus, 0, focusedBefore.current), []);
  return (
    <div class="working">
      <span role="status">{stage}…</span>
      {fraction && fraction < 1 ? (
        <progress key="known" aria-label={stage} value={fraction} />
      ) : (
        <progress aria-label={stage} />
      )}
      <Elapsed />
      <Button onClick={cancel}>Cancel</Button>
    </div>
  );
}

/** A box whose content may overflow, and which the keyboard can scroll. */
export function Scroll({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must take the focus
    <section class="scroll" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
