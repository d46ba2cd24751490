import { signal } from '@preact/signals';

const darkScheme = matchMedia('(prefers-color-scheme: dark)');

/** Canvases depend on this, so that they are drawn again when the system changes its scheme. */
export const isDark = signal(darkScheme.matches);
darkScheme.addEventListener('change', () => {
  isDark.value = darkScheme.matches;
});

/** The present value of a token of styles/tokens.css, such as 'accent'. */
export const token = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const seriesCount = 8;

export const seriesColour = (index: number): string => token(`series-${index % seriesCount}`);
