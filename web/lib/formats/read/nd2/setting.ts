import type { Chunk } from '../../bytes/bytes.ts';

/** A node in an ND2 file's tree of settings. The children of a list have no names. */
export class Setting {
  readonly name: string;
  readonly value: number | string | Chunk | Setting[];

  constructor(name: string, value: Setting['value'] = []) {
    this.name = name;
    this.value = value;
  }

  get children(): Setting[] {
    return Array.isArray(this.value) ? this.value : [];
  }

  /** Its only child if that has no name, and otherwise itself. Version 2 wraps some nodes in this way. */
  get unwrapped(): Setting {
    const [only, other] = this.children;
    return only?.name === '' && !other ? only : this;
  }

  /** The node at a path below this one, or an empty one. */
  at(...path: string[]): Setting {
    const child = (node: Setting, name: string) => node.children.find((each) => each.name === name) ?? new Setting('');
    return path.reduce<Setting>(child, this);
  }

  number(name: string, otherwise = 0): number {
    const { value } = this.at(name);
    return typeof value === 'number' ? value : otherwise;
  }

  text(name: string): string {
    const { value } = this.at(name);
    return typeof value === 'string' ? value : '';
  }

  /** The entries of a list that this list of flags does not switch off. */
  keep<Entry>(entries: Entry[]): Entry[] {
    const flags = this.value instanceof Uint8Array ? this.value : this.children.map(({ value }) => value);
    return entries.filter((_, i) => flags[i] !== 0);
  }
}
