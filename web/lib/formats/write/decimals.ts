// Spells numbers straight into bytes, several times faster than by way of strings.

/** The most characters of a double, as in -0.0000012345678901234567. */
export const longestNumber = 25;

const minus = 45;
const point = 46;
const zero = 48;

const powers = Float64Array.from({ length: 16 }, (_, exponent) => Number(`1e${exponent}`));

/** Writes `digits`, which is under 2³¹, with a point before the last `decimals` of them. */
function spellFixed(bytes: Uint8Array, start: number, digits: number, decimals: number): number {
  let rest = digits | 0;
  let places = decimals;
  for (; places > 0 && rest % 10 === 0; places--) rest = (rest / 10) | 0;
  let count = places + 1;
  while (rest >= (powers[count] ?? Infinity)) count++;
  const end = start + count + (places > 0 ? 1 : 0);
  for (let i = 0, at = end; i < count; i++) {
    if (i === places && i > 0) bytes[--at] = point;
    const tens = (rest / 10) | 0;
    bytes[--at] = zero + rest - 10 * tens;
    rest = tens;
  }
  return end;
}

/**
 * Writes digits that read back as `value`, and returns where they end. With `single` they need do so only in single
 * precision, which gives 0.1 rather than 0.10000000149011612.
 */
export function spellNumber(bytes: Uint8Array, start: number, value: number, single: boolean): number {
  const size = Math.abs(value);
  let decimals = 0;
  while (decimals < powers.length && size * (powers[decimals] as number) < 1e5 && size !== 0) decimals++;
  for (; decimals < powers.length; decimals++) {
    const power = powers[decimals] as number;
    const digits = Math.round(size * power);
    if (!(digits < 2 ** 31)) break;
    if ((single ? Math.fround(digits / power) : digits / power) !== size) continue;
    if (value < 0) bytes[start] = minus;
    return spellFixed(bytes, value < 0 ? start + 1 : start, digits, decimals);
  }
  const text = single ? value.toPrecision(9) : String(value);
  for (let i = 0; i < text.length; i++) bytes[start + i] = text.charCodeAt(i);
  return start + text.length;
}
