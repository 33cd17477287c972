import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { expect, it } from 'vitest';
import { tokensIn } from '../../src/audit/tokens.js';

const reference = (text) => countTokens(text, { disallowedSpecial: new Set() });

it('counts prose and code as gpt-tokenizer does', () => {
  for (const file of ['docs/audit.md', 'src/audit/claude/listing.ts', 'package.json']) {
    const text = readFileSync(file, 'utf8');
    expect(tokensIn(text)).toBe(reference(text));
  }
});

it('counts any mix of scripts, spaces and symbols as gpt-tokenizer does', () => {
  const parts = [
    '漢字',
    'привет',
    'é',
    '👩‍💻',
    "I'LL",
    ' ',
    '\t',
    '\r\n',
    '\n',
    '12345',
    '٣',
    '\u00a0',
    '\u3000',
    '<|endoftext|>',
    '---',
    '\ud83d',
  ];
  const piece = fc.oneof(fc.constantFrom(...parts), fc.string({ maxLength: 6 }), fc.lorem({ maxCount: 3 }));
  const agrees = (pieces) => void expect(tokensIn(pieces.join(''))).toBe(reference(pieces.join('')));
  fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), agrees), { seed: 6, numRuns: 2000 });
});

it('is off by at most two tokens for each 512 bytes of one unbroken run', () => {
  const text = 'abcdefghij'.repeat(2000);
  expect(Math.abs(tokensIn(text) - reference(text))).toBeLessThanOrEqual((2 * text.length) / 512);
});
