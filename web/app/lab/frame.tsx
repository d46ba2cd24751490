import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button, Notice, Working } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { address, type Linked } from './address.ts';
import { Fields, inWords } from './fields.tsx';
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
  work: Work<unknown>;
  rows(): Rows;
  children: ComponentChildren;
}

function Status({ work }: { work: Work<unknown> }) {
  if (work.state === 'running') return <Working stage="Running" fraction={work.fraction} onCancel={work.stop} />;
  if (work.state === 'failed') return <Notice tone="bad">{work.error}</Notice>;
  return (
    <div class="row">
      <span role="status">{work.state === 'done' ? 'Finished.' : 'Stopped before the end.'}</span>
      <Button kind="quiet" onClick={work.restart}>
        Run again
      </Button>
    </div>
  );
}

/** The link is always shown once it is asked for, because a page that is not served securely has no clipboard. */
function Share({ link }: { link: string }) {
  const [asked, setAsked] = useState<{ link: string; copied: boolean }>();
  const copy = async (): Promise<void> => {
    setAsked({ link, copied: false });
    await navigator.clipboard.writeText(link);
    setAsked({ link, copied: true });
  };
  return (
    <>
      <Button onClick={() => copy().catch(() => {})}>Copy link</Button>
      {asked?.link === link && (
        <label class="field lab-link">
          <span role="status">{asked.copied ? 'Copied. ' : ''}This link gives the same numbers</span>
          <input type="text" readOnly value={link} onFocus={(event) => event.currentTarget.select()} />
        </label>
      )}
    </>
  );
}

/** What every view has: its notice, its settings, its progress, and its exports. */
export function Frame<Own extends object>({ id, title, notice, settings, work, rows, children, ...more }: Props<Own>) {
  const result = useRef<HTMLDivElement>(null);
  const saveTable = async (): Promise<void> => {
    const { default: papa } = await import('papaparse');
    download(`${id}.csv`, new Blob(['\ufeff', papa.unparse(rows(), { escapeFormulae: true })], { type: 'text/csv' }));
  };
  const savePicture = async (): Promise<void> => {
    if (result.current) download(`${id}.png`, await snapshot(result.current));
  };
  return (
    <article class="stack">
      <h2 class="lab-title">{title}</h2>
      <p class="lab-notice">{notice}</p>
      {settings.foreign && (
        <Notice tone="warn">This link has settings that this release does not know, so its numbers may differ.</Notice>
      )}
      <section class="card stack" aria-label="Settings">
        <div class="lab-fields">
          {more.before}
          <Fields values={settings.values} change={settings.change} />
        </div>
        {more.after}
        {settings.changed && <a href={`#lab/${address().view}`}>Reset the settings</a>}
      </section>
      <div class="lab-bar">
        <Status work={work} />
        <div class="row">
          <Button disabled={!work.result} onClick={saveTable}>
            Save CSV
          </Button>
          <Button disabled={!work.result} onClick={savePicture}>
            Save picture
          </Button>
          <Share link={settings.link} />
        </div>
      </div>
      {work.result !== undefined && (
        <section class="card" aria-label="Results">
          <div ref={result} class="stack">
            {children}
            <p class="muted">
              {title}. {inWords(settings.values)}
            </p>
          </div>
        </section>
      )}
    </article>
  );
}
