import { fingerprint, hashOf, withoutCrlf } from '../core/hash.js';
import { isMapping } from '../core/mapping.js';
import { trimBlankLines } from '../core/markdown.js';

interface Placed {
  /** Relative to the area's root, with `/`. */
  path: string;
  /** Whose it is, such as a surface. A run takes back only the entries of the owners that it covers. */
  owner: string;
}

export interface FileEntry extends Placed {
  kind: 'file';
  content: Buffer;
  executable?: boolean;
  /** A folder above it that is ACE's as a whole, such as a skill's. A link there is never followed. */
  folder?: string;
}

export interface LinkEntry extends Placed {
  kind: 'link';
  target: string;
}

/** A marked section of a text file that people also write in. */
export interface BlockEntry extends Placed {
  kind: 'block';
  name: string;
  text: string;
}

/** `value` under `parent`, then `name`, in a JSON file that people also write in. */
export interface JsonEntry extends Placed {
  kind: 'json';
  parent: string;
  name: string;
  value: unknown;
}

export type Entry = FileEntry | LinkEntry | BlockEntry | JsonEntry;

/** Where an entry is, without what it holds. */
export type Slot =
  | { kind: 'file' | 'link'; path: string }
  | Pick<BlockEntry, 'kind' | 'path' | 'name'>
  | Pick<JsonEntry, 'kind' | 'path' | 'parent' | 'name'>;

/** A slot's name in locks and state. No path holds `//`. */
export function keyOf(slot: Slot): string {
  if (slot.kind === 'block') return `${slot.path}//block/${slot.name}`;
  return slot.kind === 'json' ? `${slot.path}//json/${slot.parent}/${slot.name}` : slot.path;
}

export function slotOf(key: string): Slot {
  const [, path = key, block, parent, name = ''] = /^(.*?)\/\/(?:block\/(.*)|json\/([^/]*)\/(.*))$/s.exec(key) ?? [];
  if (block !== undefined) return { kind: 'block', path, name: block };
  return parent === undefined ? { kind: 'file', path } : { kind: 'json', path, parent, name };
}

/** Like `fingerprint`, but tells CRLF from LF, for this machine's own records. */
export function exactFingerprint(content: Buffer): string {
  return withoutCrlf(content) === content ? fingerprint(content) : hashOf(content);
}

export function linkFingerprint(target: string): string {
  return hashOf(`link ${target}`);
}

/** Formatters pad markers with blank lines, which is no edit. */
export function blockFingerprint(text: string): string {
  return fingerprint(Buffer.from(trimBlankLines(text.replaceAll('\r\n', '\n'))));
}

export function jsonFingerprint(value: unknown): string {
  const sortKeys = (_: string, item: unknown): unknown =>
    isMapping(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  return hashOf(JSON.stringify(value, sortKeys));
}

export function fingerprintOf(entry: Entry): string {
  if (entry.kind === 'file') return fingerprint(entry.content);
  if (entry.kind === 'link') return linkFingerprint(entry.target);
  return entry.kind === 'block' ? blockFingerprint(entry.text) : jsonFingerprint(entry.value);
}
