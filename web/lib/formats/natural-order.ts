let collator: Intl.Collator | undefined;

const stemOf = (name: string): string => name.replace(/\.[a-z]\w*$/i, '');

/** The order in which several files become channels: by name, with 2 before 10. It is the same in every language. */
export function compareFileNames(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(stemOf(a), stemOf(b));
}
