// The fields of an ENVI header, and the file that it describes.
import { UnblendError } from '../../../errors.ts';
import type { Bytes } from '../../bytes/bytes.ts';
import { damaged } from '../../bytes/refusals.ts';

const stemOf = ({ name }: Bytes): string => name.toLowerCase().replace(/\.\w*$/, '');

/** The header of each file of data. "a.hdr" goes with "a" or "a.raw", and a lone header with a lone file. */
export function pairHeaders(headers: Bytes[], files: Bytes[]): Map<Bytes, Bytes> {
  const pairs = new Map<Bytes, Bytes>();
  for (const header of headers) {
    const free = files.filter((file) => !headers.includes(file) && !pairs.has(file));
    const namesakes = free.filter((file) => stemOf(file) === stemOf(header));
    const data =
      free.find(({ name }) => name.toLowerCase() === stemOf(header)) ??
      namesakes.find(({ name }) => /\.(raw|img|dat|bi[lnp]|bsq|sli)$/i.test(name)) ??
      namesakes[0] ??
      (files.length === 2 ? free[0] : undefined);
    if (!data) {
      throw new UnblendError(
        'bad-input',
        `${header.name || 'The file'} is an ENVI header, and holds no data. Give it together with its .raw, .img or .dat file.`,
      );
    }
    pairs.set(data, header);
  }
  return pairs;
}

/** Each field's text, with its braces, by its name in lower case. */
export type Fields = Map<string, string>;

export function fieldsOf(text: string): Fields {
  const fields: Fields = new Map();
  const lines = text.split(/\r\n?|\n/).filter((line) => !line.trimStart().startsWith(';'));
  for (let i = 1; i < lines.length; i++) {
    const line = lines[i] as string;
    const equals = line.indexOf('=');
    if (equals < 0) continue;
    const name = line.slice(0, equals).trim().toLowerCase().replace(/\s+/g, ' ');
    const parts = [line.slice(equals + 1).trim()];
    if (!parts[0] && lines[i + 1]?.trimStart().startsWith('{')) parts[0] = (lines[++i] as string).trim();
    while (parts[0]?.startsWith('{') && !parts.at(-1)?.includes('}')) {
      parts.push(lines[++i]?.trim() ?? damaged(`the field "${name.slice(0, 40)}" of its header has no closing brace`));
    }
    fields.set(name, parts.join(' '));
  }
  return fields;
}

export const plainField = (fields: Fields, name: string): string | undefined =>
  fields
    .get(name)
    ?.replace(/^{|}[^}]*$/g, '')
    .trim();

export const listField = (fields: Fields, name: string): string[] | undefined =>
  plainField(fields, name)
    ?.replace(/,$/, '')
    .split(',')
    .map((entry) => entry.trim());

/** A list of `length` numbers, or nothing if the field is not that. */
export function numbersField(fields: Fields, name: string, length: number): number[] | undefined {
  const numbers = plainField(fields, name)
    ?.match(/[^\s,]+/g)
    ?.map(Number);
  return numbers?.length === length && numbers.every(Number.isFinite) ? numbers : undefined;
}

export function wholeField(fields: Fields, name: string, usual?: number): number {
  const text = plainField(fields, name);
  if (!text) return usual ?? damaged(`its header lacks the field "${name}"`);
  return /^\d+(\.0*)?\s*(;|$)/.test(text)
    ? Number.parseInt(text, 10)
    : damaged(`the field "${name}" of its header is no whole number`);
}
