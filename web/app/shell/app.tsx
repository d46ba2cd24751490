import './shell.css';
import { useSignal } from '@preact/signals';
import type { FunctionComponent } from 'preact';
import { useEffect } from 'preact/hooks';
import { update } from '../offline/updates.ts';
import { Start } from '../start/start.tsx';
import { Button, Notice, Working } from '../ui/controls.tsx';
import { failure, jobs, watch } from '../work/jobs.ts';
import { hovering, takeFiles } from '../work/opening/incoming-files.ts';
import { ambiguous } from '../work/opening/opening.ts';
import { work } from '../work/session.ts';
import { Answers } from '../workspace/read-options.tsx';
import { Workspace } from '../workspace/workspace.tsx';
import { goTo, screen } from './route.ts';

function Lab() {
  const Loaded = useSignal<FunctionComponent>();
  useEffect(
    () => void watch('Opening the lab', async () => (Loaded.value = (await import('../lab/index.tsx')).Lab)),
    [],
  );
  return Loaded.value ? <Loaded.value /> : null;
}

/** Progress, errors and updates. They float, so that they are seen wherever the page is scrolled to. */
function Messages() {
  const job = jobs.value.at(-1);
  return (
    <aside class="messages" aria-label="Messages">
      {update.value && (
        <Notice>
          <span role="status">A new version is ready.</span>
          <Button onClick={update.value}>Reload</Button>
          <Button kind="quiet" onClick={() => (update.value = undefined)}>
            Later
          </Button>
        </Notice>
      )}
      {failure.value && (
        <Notice tone="bad">
          <div class="stack">
            {failure.value}
            {ambiguous.value && <Answers {...ambiguous.value} />}
          </div>
          <Button onClick={() => (failure.value = undefined)}>Dismiss</Button>
        </Notice>
      )}
      {job && <Working {...job.progress} onCancel={() => jobs.value.map((each) => each.cancel())} />}
    </aside>
  );
}

function goHome(event: Event): void {
  event.preventDefault();
  goTo();
}

export function App() {
  const shown = screen.value;
  useEffect(() => {
    const leaving = new AbortController();
    if (shown !== 'lab') takeFiles(leaving.signal);
    return () => leaving.abort();
  }, [shown]);
  return (
    <div class={`page ${hovering.value ? 'hovering' : ''}`}>
      <header class="masthead">
        <a class="brand" href={location.pathname} onClick={goHome}>
          <svg viewBox="8 8 48 46" aria-hidden="true">
            <circle cx="32" cy="23" r="13" />
            <circle cx="22.5" cy="39" r="13" />
            <circle cx="41.5" cy="39" r="13" />
          </svg>
          Unblend
        </a>
        <a href="#lab" aria-current={shown === 'lab' ? 'page' : undefined}>
          Lab
        </a>
      </header>
      <main>
        {shown === 'lab' ? <Lab /> : shown === 'work' ? <Workspace key={work.value?.input.origin.id} /> : <Start />}
      </main>
      <Messages />
    </div>
  );
}
