// Which screen is shown. The browser's history names the work, so Back leaves it and a reload brings it again.
import { computed, effect, signal } from '@preact/signals';
import { recall } from '../storage/recent-work.ts';
import { failure } from '../work/jobs.ts';
import { resume } from '../work/opening/opening.ts';
import { currentInput, work } from '../work/session.ts';

const entry = signal({ lab: false, id: undefined as string | undefined });

export const screen = computed(() => {
  const { lab, id } = entry.value;
  return lab ? 'lab' : work.value && work.value.input.origin.id === id ? 'work' : 'start';
});

function readHistory(): void {
  entry.value = { lab: location.hash.startsWith('#lab'), id: history.state?.id };
}

export function goTo(id?: string): void {
  if (location.hash || history.state?.id !== id) {
    history.pushState({ id }, '', location.pathname + location.search);
    scrollTo(0, 0);
  }
  readHistory();
}

/** Opens stored work, or says that its files have gone. */
async function restore(id: string): Promise<void> {
  const stored = await recall(id);
  if (stored) await resume(stored);
  else failure.value = 'The files of that result are not stored in this browser. Open them again.';
}

export async function openRecent(id: string): Promise<void> {
  if (id === work.value?.input.origin.id) goTo(id);
  else await restore(id);
}

export function followHistory(): void {
  function follow(): void {
    readHistory();
    if (entry.value.id && screen.value === 'start') void restore(entry.value.id);
  }
  addEventListener('popstate', follow);
  follow();
  // A user who has gone into the lab while files were being read stays there.
  currentInput.subscribe((input) => input && !entry.peek().lab && goTo(input.origin.id));
}

/** Names the tab after what it shows. */
export function keepTitle(): void {
  const product = document.title;
  effect(() => {
    const subject = { lab: 'Lab', work: currentInput.value?.origin.name, start: undefined }[screen.value];
    document.title = subject ? `${subject} · ${product}` : product;
  });
}
