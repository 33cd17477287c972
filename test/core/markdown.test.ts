import { Parser } from 'commonmark';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanMarkdown } from '../../src/core/markdown.js';

const BLOCKS = [
  '# One',
  '## Two ##',
  '   ### Three',
  '#hashtag',
  'Underlined\n===',
  'Dashed\n---',
  'A paragraph\nof two lines',
  '---',
  '```sh\n# comment\n```',
  '````md\n```\n# inner\n```\n````',
  '~~~\n# tilde\n```\n~~~',
  '```\n    ```\n# still code\n```',
  '<!--\n# hidden\n-->',
  '<!-- short -->',
  '<pre>\n\n# raw\n</pre>',
  '- item\n  ```\n  # in a list\n  ```',
  '1. step\n   ```\n   # never closed',
  '- item\n---',
  '> # quoted',
  '| a |\n|---|',
  'Text\n\n    # indented code',
];

function topLevelHeadings(text) {
  const found = [];
  for (let node = new Parser().parse(text).firstChild; node; node = node.next)
    if (node.type === 'heading') found.push([node.sourcepos[0][0] - 1, node.level]);
  return found;
}

test('the line scanner finds the headings that CommonMark does', () => {
  const agrees = (blocks) => {
    const text = blocks.join('\n\n');
    expect(scanMarkdown(text).headings.map(({ index, level }) => [index, level])).toEqual(topLevelHeadings(text));
  };
  fc.assert(fc.property(fc.array(fc.constantFrom(...BLOCKS), { maxLength: 8 }), agrees), { seed: 3, numRuns: 1000 });
});
