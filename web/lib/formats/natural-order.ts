let collator: Intl.Collator | undefined;

/** An ending of digits stays, since OPUS numbers its files there. */
const withoutEnding = (name: string): string => name.replace(/\.[a-z]\w*$/i, '');

/** The order in which several files become channels: by name, with 2 before 10. It is the same in every language. */
export function compareFileNames(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(withoutEnding(a), withoutEnding(b));
}
