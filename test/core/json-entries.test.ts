import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { withJsonEntry } from '../../src/sync/json-entries.js';

test("adding entries, then removing them in any order, keeps every byte of the user's JSON", () => {
  const theirs = fc.dictionary(fc.constantFrom('a', 'z', 'b "c"'), fc.constantFrom({ command: 'x', args: [1] }, {}), {
    minKeys: 1,
  });
  const names = fc.shuffledSubarray(['one', 'two', 'three'], { minLength: 1 });
  const property = fc.property(
    theirs,
    fc.constantFrom('', '  ', '    ', '\t'),
    fc.constantFrom('\n', '\r\n'),
    names,
    (servers, indent, eol, added) => {
      const original = JSON.stringify({ first: 1, mcpServers: servers, last: [] }, null, indent).replaceAll('\n', eol);
      const merged = added
        .toSorted()
        .reduce((text, name) => withJsonEntry(text, 'mcpServers', name, { args: [name] }), original);
      expect(JSON.parse(merged).mcpServers).toEqual({
        ...servers,
        ...Object.fromEntries(added.map((name) => [name, { args: [name] }])),
      });
      if (indent) expect(merged).toBe(JSON.stringify(JSON.parse(merged), null, indent).replaceAll('\n', eol));
      expect(added.reduce((text, name) => withJsonEntry(text, 'mcpServers', name, undefined), merged)).toBe(original);
    },
  );
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test.each(['a', 'b', 'c'])('removing %s keeps the comments around it', (name) => {
  const text = '{"servers": {\n  // one, first\n  "a": 1, // two\n  "b": 2 /* three, */,\n  "c": 3, // four\n}}';
  const result = withJsonEntry(text, 'servers', name, undefined);
  const errors = [];
  expect(Object.keys(parse(result, errors, { allowTrailingComma: true }).servers)).toEqual(
    ['a', 'b', 'c'].filter((key) => key !== name),
  );
  expect(errors).toEqual([]);
  expect(result).toMatch(/one, first[\s\S]*two[\s\S]*three[\s\S]*four/);
});
