// As much XML as microscopes' files and workbooks need. A worker has no DOMParser.

export interface XmlElement {
  attributes: Record<string, string | undefined>;
  /** What stands between its start and its end, as XML. */
  content: string;
}

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export const plainText = (xml: string): string =>
  xml.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w+));/gi, (whole, code, name) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (entities[name] ?? whole),
  );

/** Text as it may stand in an element or an attribute, in ASCII. Control characters, which XML forbids, become spaces. */
export const escapeXml = (text: string): string =>
  text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ')
    .replace(/[^ -~]|[&<>"]/gu, (character) => `&#${character.codePointAt(0)};`);

/** The elements called `name`, at any depth and with any prefix. They must not hold one another. */
export function elementsOf(xml: string, name: string): XmlElement[] {
  const start = new RegExp(`<((?:\\w+:)?${name})((?:\\s+[\\w:.-]+\\s*=\\s*(?:"[^"<]*"|'[^'<]*'))*)\\s*(/?)>`, 'g');
  const starts = [...xml.matchAll(start)];
  return starts.map(({ 0: tag, 1: fullName, 2: list = '', 3: empty, index }, i) => {
    const pairs = [...list.matchAll(/([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')/g)];
    const rest = empty ? '' : xml.slice(index + tag.length, starts[i + 1]?.index);
    return {
      attributes: Object.fromEntries(pairs.map(([, key, value = '']) => [key, plainText(value.slice(1, -1))])),
      content: rest.split(`</${fullName}`, 1)[0] as string,
    };
  });
}

export interface NestedElement extends XmlElement {
  /** The elements of its name that hold it, outermost first. */
  ancestors: XmlElement[];
}

/** The elements called `name`, which may hold one another. Each one's content is without those inside it. */
export function nestedElementsOf(xml: string, name: string): NestedElement[] {
  const all: NestedElement[] = [];
  const unclosed: XmlElement[] = [];
  for (const piece of xml.split(new RegExp(`(?=</?${name}[\\s/>])`))) {
    if (piece.startsWith(`</${name}`)) unclosed.pop();
    const [element] = elementsOf(piece, name).map((each) => ({ ...each, ancestors: [...unclosed] }));
    if (element) all.push(element);
    const isEmpty = /^[^>]*\/>/.test(piece);
    const parent = unclosed.at(-1);
    if (element && !isEmpty) unclosed.push(element);
    else if (parent) parent.content += piece;
  }
  return all;
}

/** The content of the first element that lies at the end of `path`, each step of which may skip levels. */
export function contentAt(xml: string, ...path: string[]): string {
  const [name, ...rest] = path;
  if (name === undefined) return xml;
  for (const { content } of elementsOf(xml, name)) {
    const found = contentAt(content, ...rest);
    if (found) return found;
  }
  return '';
}

/** The text of the first element called `name` that has any. */
export const textIn = (xml: string, name: string): string => plainText(contentAt(xml, name)).trim();
