import { signal } from '@preact/signals';

/** The version of a link's format: #lab/view?v=1&name=value&… */
const version = '1';

const hash = signal(location.hash);
addEventListener('hashchange', () => {
  hash.value = location.hash;
});

export function address(): { view: string; query: URLSearchParams } {
  const [, view = '', query] = /^#lab\/?([^?]*)\??(.*)$/.exec(hash.value) ?? [];
  return { view, query: new URLSearchParams(query) };
}

type Values = Record<string, string | number>;

/** A view's settings. They live in the page's address, so that the address always gives the same numbers. */
export interface Linked<Own> {
  values: Own;
  change(changes: Partial<Own>): void;
  /** Names every setting, so that it outlasts a change of the defaults. */
  link: string;
  /** Whether any setting differs from its default. */
  changed: boolean;
  /** Whether the address holds something that this release does not understand. */
  hasUnknownSettings: boolean;
}

export function linked<Own extends object>(defaults: Own): Linked<Own> {
  const { view, query } = address();
  const entries = Object.entries(defaults as Values);
  const values = Object.fromEntries(
    entries.map(([name, usual]) => {
      const given = query.get(name) ?? usual;
      return [name, typeof usual === 'number' ? Number(given) : given];
    }),
  );
  const linkTo = (all: object): string => {
    const pairs = Object.entries({ v: version, ...all }).map(([name, value]) => [name, String(value)]);
    return new URL(`#lab/${view}?${new URLSearchParams(pairs)}`, location.href).href;
  };
  return {
    values: values as Own,
    change(changes) {
      history.replaceState(null, '', linkTo({ ...values, ...changes }));
      hash.value = location.hash;
    },
    link: linkTo(values),
    changed: entries.some(([name, usual]) => values[name] !== usual),
    hasUnknownSettings: [...query].some(([name, value]) =>
      name === 'v' ? value !== version : !Object.hasOwn(defaults, name),
    ),
  };
}

/** Rows of numbers as they stand in a link: 1_2*3_4. Neither separator needs escaping. */
export const rowsToText = (rows: number[][]): string => rows.map((row) => row.join('_')).join('*');

export const textToRows = (text: string): number[][] =>
  text ? text.split('*').map((row) => row.split('_').map(Number)) : [];
