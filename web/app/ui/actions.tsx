import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Button } from './controls.tsx';

interface PickProps {
  kind?: 'primary' | 'quiet';
  children: string;
  onPick(files: File[]): void;
}

/** A button that opens the file picker. Files can also be dropped on it. */
export function PickFiles({ kind, children, onPick }: PickProps) {
  const input = useRef<HTMLInputElement>(null);
  function picked({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const files = [...(currentTarget.files ?? [])];
    // Otherwise the same files could not be picked again.
    currentTarget.value = '';
    if (files.length > 0) onPick(files);
  }
  function dropped(event: DragEvent) {
    const { files = [], items = [] } = event.dataTransfer ?? {};
    // A folder is left to the page as a whole, which opens it.
    if (files.length === 0 || [...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) return;
    event.preventDefault();
    onPick([...files]);
  }
  return (
    <>
      <Button kind={kind} data-takes-files onClick={() => input.current?.click()} onDrop={dropped}>
        {children}
      </Button>
      <input ref={input} type="file" multiple hidden onChange={picked} />
    </>
  );
}

/** Text to take elsewhere. It can be selected where the browser refuses the clipboard. A script starts folded away. */
export function Copyable({ text, action, isScript }: { text: string; action: string; isScript?: boolean }) {
  const outcome = useSignal<{ text: string; refused: boolean }>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      outcome.value = { text, refused: false };
    } catch {
      outcome.value = { text, refused: true };
    }
  }
  const refused = outcome.value?.refused;
  return (
    <div class="copyable stack">
      {!isScript && <p>{text}</p>}
      <div class="row">
        <Button onClick={copy}>{action}</Button>
        <span class="muted" role="status">
          {outcome.value?.text === text && (refused ? 'The browser refused. Select the text and copy it.' : 'Copied')}
        </span>
      </div>
      {isScript && (
        <details open={refused}>
          <summary class="muted">The script</summary>
          <p>
            <code>{text}</code>
          </p>
        </details>
      )}
    </div>
  );
}

export function ZoomButtons({ onZoom, onFit }: { onZoom(factor: number): void; onFit(): void }) {
  return (
    <div class="joined">
      <Button aria-label="Zoom out" onClick={() => onZoom(1 / 2)}>
        −
      </Button>
      <Button aria-label="Zoom in" onClick={() => onZoom(2)}>
        +
      </Button>
      <Button onClick={onFit}>Fit</Button>
    </div>
  );
}

/** Depth that is built only once it is asked for. It also opens when `open` becomes true. */
export function Disclosure({
  title,
  open: atFirst = false,
  children,
}: {
  title: string;
  open?: boolean;
  children: ComponentChildren;
}) {
  const open = useSignal(atFirst);
  useEffect(() => {
    if (atFirst) open.value = true;
  }, [atFirst]);
  return (
    <details class="disclosure" open={open.value} onToggle={(event) => (open.value = event.currentTarget.open)}>
      <summary>{title}</summary>
      {open.value && <div class="stack">{children}</div>}
    </details>
  );
}
