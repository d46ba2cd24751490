/** A number for display, with a true minus sign. Without `decimals` it has three significant digits. */
export function shown(value: number, decimals?: number): string {
  const digits =
    decimals === undefined
      ? { maximumSignificantDigits: 3 }
      : { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const notation = decimals === undefined && value !== 0 && Math.abs(value) < 1e-4 ? 'scientific' : 'standard';
  return value
    .toLocaleString('en', { ...digits, notation, useGrouping: false })
    .replace('E', 'e')
    .replaceAll('-', '−');
}
