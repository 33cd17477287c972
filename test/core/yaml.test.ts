import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseYaml, stringifyYaml } from '../../src/core/yaml.js';
import { parseAnyYaml, stringifyAnyYaml } from '../../src/core/yaml-full.js';

const pieces = fc.constantFrom(
  'Use',
  'a',
  'e',
  'E',
  '1',
  '.',
  '_',
  ' ',
  ',',
  '-',
  "'",
  '(',
  '?',
  '!',
  '/',
  'No',
  'null',
  'y',
  'inf',
  ':',
  '#',
  '"',
  '\t',
);
const value = fc
  .tuple(fc.constantFrom('a', 'e', 'Use', ''), fc.array(pieces, { maxLength: 4 }))
  .map((parts) => parts.flat().join(''));
const pairs = fc.array(
  fc.tuple(
    fc.constantFrom('name', 'Name', 'description', 'paths', 'on', 'null', 'constructor', 'a-b', 'tags', '# note'),
    fc.oneof(
      value,
      value.map((words) => `[a, ${words}]`),
    ),
  ),
  { maxLength: 3 },
);

test('the short cut for plain lines reads and writes exactly as the YAML library does', () => {
  const read = (parse, text) => {
    const findings = [];
    const result = parse(text, 'file', findings, 3);
    return [result?.data, result?.lineOf('description'), result?.lineOf('tags', 1), findings];
  };
  const agrees = (entries) => {
    const text = entries.map(([key, typed]) => `\n${key}: ${typed}`).join('');
    expect(read(parseYaml, text)).toEqual(read(parseAnyYaml, text));
    expect(stringifyYaml(Object.fromEntries(entries))).toBe(stringifyAnyYaml(Object.fromEntries(entries)));
  };
  fc.assert(fc.property(pairs, agrees), { seed: 8, numRuns: 3000 });
});
