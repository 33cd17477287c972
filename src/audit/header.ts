// Frontmatter as the clients read it, which is stricter than ACE's own `parseMarkdown`.
import { parse } from 'yaml';
import { type Mapping, mappingOf } from '../core/mapping.js';
import { splitList } from '../core/text.js';
import { attempt } from './disk.js';
import { stringsOf } from './scan.js';

export interface Header {
  data: Mapping;
  body: string;
  /** Why frontmatter that the author wrote is not read. */
  fault?: string;
}

const PLAIN_LINE = /^([\w-]+): +([A-Za-z](?:[^:#]|:(?=\S)|(?<=\S)#)*)$/;
const STRAY_HEADER = /^(?:(?!```).*\n){0,6}?---.*\n(?:[\w-]+:.*\n){0,8}?(?:name|description|paths|globs|alwaysApply):/;

export function readHeader(source: string): Header {
  const text = source.replace(/^\uFEFF/, '');
  // Any three hyphens close it, even inside a value.
  const match = /^---\s*\n([\s\S]*?)---\s*/.exec(text);
  if (!match) {
    const cause = text.startsWith('---\n') ? 'is never closed' : 'does not start with `---` on line 1';
    return { data: {}, body: text, fault: STRAY_HEADER.test(text) ? `The frontmatter ${cause}` : undefined };
  }
  const yaml = match[1] ?? '';
  const body = text.slice(match[0].length);
  const data = plainPairs(yaml) ?? parseMapping(yaml) ?? parseMapping(withSymbolsQuoted(yaml));
  return data ? { data, body } : { data: {}, body, fault: 'The frontmatter is not valid YAML' };
}

/** Most headers are `key: words` lines, and the full parser would be a fifth of a large audit's time. */
function plainPairs(yaml: string): Mapping | undefined {
  const pairs = yaml
    .trimEnd()
    .split('\n')
    .map((line) => (line.length < 5000 ? PLAIN_LINE.exec(line) : null));
  return pairs.every(Boolean) ? Object.fromEntries(pairs.map((pair) => [pair?.[1], pair?.[2]?.trim()])) : undefined;
}

function parseMapping(yaml: string): Mapping | undefined {
  const value: unknown = attempt(() => parse(yaml, { uniqueKeys: false, logLevel: 'error' }) ?? {});
  return value === undefined ? undefined : mappingOf(value);
}

/** The clients' second try, which mends only top-level values that fit on one line. */
function withSymbolsQuoted(yaml: string): string {
  return yaml
    .replace(/^([A-Za-z_-]+):[ \t]+(.+)$/gm, (line, key: string, value: string) =>
      /^(["']).*\1$/.test(value) || !/[{}[\]*&#!|>%@`]|: /.test(value) ? line : `${key}: ${JSON.stringify(value)}`,
    )
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}

export function textOf(value: unknown): string {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
}

export function isOn(value: unknown): boolean {
  return /^(true|yes|on|1)$/i.test(textOf(value));
}

/** The globs that make an item lazy. A lone `**` does not. */
export function globsOf(value: unknown): string[] {
  const globs = stringsOf(value).flatMap(splitList);
  return globs.every((glob) => /^\*\*(\/\*\*)?$/.test(glob)) ? [] : globs;
}
