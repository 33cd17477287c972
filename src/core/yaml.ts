import type { Finding } from './findings.js';
import type { Mapping } from './mapping.js';
import { parseAnyYaml, stringifyAnyYaml, type YamlMapping } from './yaml-full.js';

export type { YamlMapping };

// Most frontmatter is a few lines of plain words, which mean themselves to every YAML reader. Going round the
// library for those takes a quarter off a large build; a property test holds both ways to the same results.
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$|e\d|e-|e$)[a-z](?:[\w,.()'/;?!]| (?!$)|-(?!-))*$/i;
const LIST_KEY = /^(surfaces|install|exclude|tags)$/;
const LIST_OF_WORDS = /^\[([\w-]+(?:, [\w-]+)*)\]$/;
const KEY_AND_VALUE = /^([a-z][\w-]{0,60}): (.*)$/i;

/** Reads YAML as people type it. `firstLine` is the file's line on which `typed` starts. */
export function parseYaml(typed: string, file: string, findings: Finding[], firstLine = 1): YamlMapping | undefined {
  const data: Mapping = {};
  const lines = new Map<string, number>();
  for (const [index, line] of typed.split('\n').entries()) {
    if (line === '' || line.startsWith('#')) continue;
    const [, key = '', value = ''] = KEY_AND_VALUE.exec(line) ?? [];
    const list = LIST_OF_WORDS.exec(value)?.[1]?.split(', ');
    const isPlain = [key, ...(list ?? [value])].every((text) => PLAIN.test(text)) && (!list || LIST_KEY.test(key));
    if (!isPlain || lines.has(key.toLowerCase())) return parseAnyYaml(typed, file, findings, firstLine);
    data[key] = list ?? value;
    lines.set(key.toLowerCase(), firstLine + index);
  }
  return { data, lineOf: (key) => lines.get(String(key).toLowerCase()) ?? firstLine };
}

/** One line for each string, quoted wherever a YAML 1.1 or 1.2 reader would take it for something else. */
export function stringifyYaml(data: Mapping): string {
  const entries = Object.entries(data);
  const isPlain =
    entries.length > 0 &&
    entries.every(([key, value]) => PLAIN.test(key) && typeof value === 'string' && PLAIN.test(value));
  return isPlain ? entries.map(([key, value]) => `${key}: ${value}\n`).join('') : stringifyAnyYaml(data);
}
