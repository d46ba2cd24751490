import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button, Notice, Working } from '../ui/controls.tsx';
import { csvOf } from '../ui/csv.ts';
import { download } from '../ui/download.ts';
import { address, type Linked } from './address.ts';
import { Fields, settingsInWords } from './fields.tsx';
import { snapshot } from './snapshot.ts';
import type { Work } from './work.ts';

/** What every view is told about itself. */
export interface ViewProps {
  id: string;
  /** What to notice. */
  notice: string;
}

/** The first row holds the headings. */
export type Rows = (string | number | undefined)[][];

interface Props<Own> extends ViewProps {
  title: string;
  settings: Linked<Own>;
  /** Controls besides those of the settings. They come before and after them. */
  before?: ComponentChildren;
  after?: ComponentChildren;
  /** What the exports must say besides the settings, by label. An entry replaces a setting of the same label. */
  facts?: Record<string, string>;
  work: Work<unknown>;
  rows(): Rows;
  children: ComponentChildren;
}

const stateInWords = { done: 'Finished.', stopped: 'Stopped before the end.', failed: 'Could not be run.' };

function Status({ work }: { work: Work<unknown> }) {
  if (work.state === 'running') return <Working stage="Running" fraction={work.fraction} onCancel={work.stop} />;
  return (
    <div class="row">
      <span role="status">{stateInWords[work.state]}</span>
      <Button kind="quiet" onClick={work.restart}>
        Run again
      </Button>
    </div>
  );
}

/** The link is always shown once it is asked for, because a page that is not served securely has no clipboard. */
function useSharing(link: string) {
  const [asked, setAsked] = useState<{ link: string; copied: boolean }>();
  const copy = async (): Promise<void> => {
    setAsked({ link, copied: false });
    await navigator.clipboard.writeText(link);
    setAsked({ link, copied: true });
  };
  return {
    button: <Button onClick={() => copy().catch(() => {})}>Copy link</Button>,
    field: asked?.link === link && (
      <label class="field">
        <span role="status">{asked.copied ? 'Copied. ' : ''}This link gives the same numbers</span>
        <input type="text" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
      </label>
    ),
  };
}

/** Says what a result is, how it was made and whether it is whole. The page and both exports carry it. */
function captionOf<Own extends object>({ title, settings, facts, work }: Props<Own>): string {
  const described = Object.entries({ ...settingsInWords(settings.values), ...facts });
  const list = described.map(([label, text]) => `${label}: ${text}`).join(' · ');
  return `${title}. ${work.state === 'done' ? '' : 'Incomplete. '}${list}`;
}

async function toCsv([headings = [], ...body]: Rows, caption: string): Promise<Blob> {
  const data = body.map((row) => [...headings.map((_, i) => row[i]), caption]);
  const table = await csvOf([[...headings, 'settings'], ...data]);
  // Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
  return new Blob(['\ufeff', table], { type: 'text/csv' });
}

/**
 * What every view has: its notice, its settings, its progress, and its exports.
 *
 * Pressing a button enters the number that was being typed, and so starts a new run before the button is released.
 * The buttons must not move then, or the click would miss. So whatever comes and goes with a run lies below them,
 * and the page stays as tall as it was, which keeps it from scrolling.
 */
export function Frame<Own extends object>(props: Props<Own>) {
  const { id, title, notice, settings, work, rows, before, after, children } = props;
  const outcome = useRef<HTMLDivElement>(null);
  const result = useRef<HTMLDivElement>(null);
  const sharing = useSharing(settings.link);
  const caption = captionOf(props);
  const saveTable = async (): Promise<void> => download(`${id}.csv`, await toCsv(rows(), caption));
  const savePicture = async (): Promise<void> => {
    if (result.current) download(`${id}.png`, await snapshot(result.current));
  };
  const minHeight = work.state === 'running' ? outcome.current?.offsetHeight : undefined;
  return (
    <article class="stack">
      <h2 class="lab-title">{title}</h2>
      <p class="lab-notice">{notice}</p>
      <section class="card stack" aria-label="Settings">
        <div class="lab-fields">
          {before}
          <Fields values={settings.values} change={settings.change} />
        </div>
        {after}
        <a href={`#lab/${address().view}`} style={{ visibility: settings.changed ? 'visible' : 'hidden' }}>
          Reset the settings
        </a>
      </section>
      <div class="lab-bar">
        <div class="row">
          <Button disabled={!work.result} onClick={saveTable}>
            Save CSV
          </Button>
          <Button disabled={!work.result} onClick={savePicture}>
            Save picture
          </Button>
          {sharing.button}
        </div>
        <Status work={work} />
      </div>
      <div ref={outcome} class="stack" style={{ minHeight: minHeight && `${minHeight}px` }}>
        {sharing.field}
        {settings.hasUnknownSettings && (
          <Notice tone="warn">
            This link has settings that this release does not know, so its numbers may differ.
          </Notice>
        )}
        {work.state === 'failed' && <Notice tone="bad">{work.error}</Notice>}
        {work.result !== undefined && (
          <section class="card" aria-label="Results">
            <div ref={result} class="stack">
              {children}
              <p class="muted">{caption}</p>
            </div>
          </section>
        )}
      </div>
    </article>
  );
}
