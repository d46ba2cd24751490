// Which screen is shown. The browser's history names the work, so Back leaves it and a reload brings it again.
import { computed, signal } from '@preact/signals';
import { recall } from '../storage/recent-work.ts';
import { failure } from '../work/jobs.ts';
import { currentInput, resume, work } from '../work/session.ts';

const entry = signal({ lab: false, id: undefined as string | undefined });

export const screen = computed(() => {
  const { lab, id } = entry.value;
  return lab ? 'lab' : work.value && work.value.input.origin.id === id ? 'work' : 'start';
});

function look(): void {
  entry.value = { lab: location.hash.startsWith('#lab'), id: history.state?.id };
}

export function goTo(id?: string): void {
  if (location.hash || history.state?.id !== id) {
    history.pushState({ id }, '', location.pathname + location.search);
    scrollTo(0, 0);
  }
  look();
}

/** Opens a recent result, and says whether it was still there. */
async function restore(id: string): Promise<boolean> {
  const recent = await recall(id);
  if (recent) await resume(recent.origin, recent.settings, recent.result);
  return recent !== undefined;
}

export async function openRecent(id: string): Promise<void> {
  if (id === work.value?.input.origin.id) goTo(id);
  else if (!(await restore(id))) failure.value = 'That result is no longer stored. Open its files again.';
}

export function followHistory(): void {
  function follow(): void {
    look();
    if (entry.value.id && screen.value === 'start') void restore(entry.value.id);
  }
  addEventListener('popstate', follow);
  follow();
  // Someone who has gone to the lab while a file was being read stays there.
  currentInput.subscribe((input) => input && !entry.peek().lab && goTo(input.origin.id));
}
