// The settings of ND2 version 2, which are XML: an element is a list of others, or has its type and value as attributes.
import { plainText } from '../../codecs/xml.ts';
import { Setting } from './setting.ts';

/** The name of an element that stands for an entry of a list, or that only wraps one. */
const unnamed = 'no_name';

function scalarOf(attributes: string): number | string {
  const text = plainText(/\bvalue="([^"]*)"/.exec(attributes)?.[1] ?? '');
  if (/\bruntype="bool"/.test(attributes)) return Number(/^(true|1)$/i.test(text));
  return /\bruntype="(lx_u?int|double|float)/.test(attributes) ? Number(text) : text;
}

export function settingsInXml(xml: string): Setting {
  const top = new Setting('');
  const unclosed = [top];
  for (const [, end, name = '', attributes = '', empty] of xml.matchAll(
    /<(\/?)([\w.-]+)((?:"[^"<]*"|[^"<>])*?)(\/?)>/g,
  )) {
    if (end) {
      unclosed.pop();
      continue;
    }
    const setting = new Setting(name === unnamed ? '' : name, /\bvalue="/.test(attributes) ? scalarOf(attributes) : []);
    unclosed.at(-1)?.children.push(setting);
    if (!empty) unclosed.push(setting);
  }
  return top.at('variant').unwrapped;
}
