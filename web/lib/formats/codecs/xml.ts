// As much XML as TIFF's dialects and workbooks need. A worker has no DOMParser.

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
