// Counts cl100k_base tokens from the index that vocabulary.mjs builds. A test holds it to gpt-tokenizer's counts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../core/paths.js';
import { pieceEnd } from './pieces.js';

const SLOTS = 1 << 18;
const NO_TOKEN = 0x7fffffff;
/** Merging takes quadratic time, so a longer unbroken run is counted in stretches. */
const MAX_RUN_BYTES = 512;
const REMEMBERED = 1 << 16;

const file = readFileSync(join(packageRoot(), 'dist/cl100k.bin'));
const table = new Uint32Array(file.buffer, file.byteOffset + 4, SLOTS);
const offsets = new Uint32Array(file.buffer, table.byteOffset + table.byteLength, file.readUInt32LE(0) + 1);

/** Pieces met lately, each as its hash and its count. The slot comes from a second hash. */
const remembered = new Int32Array(2 * REMEMBERED);

export function tokensIn(text: string): number {
  const bytes = Buffer.from(text);
  let total = 0;
  for (let start = 0; start < bytes.length; ) {
    const end = pieceEnd(bytes, start);
    total += end - start === 1 ? 1 : tokensInPiece(bytes, start, end);
    start = end;
  }
  return total;
}

function tokensInPiece(bytes: Buffer, start: number, end: number): number {
  let hash = 1;
  let place = 0;
  for (let at = start; at < end; at++) {
    hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x9e3779b1);
    place = (place * 31 + (bytes[at] ?? 0)) & (REMEMBERED - 1);
  }
  const known = remembered[2 * place] === hash && remembered[2 * place + 1];
  if (known) return known;
  let count = rankOf(bytes, start, end) === NO_TOKEN ? 0 : 1;
  for (let at = count ? end : start; at < end; at += MAX_RUN_BYTES)
    count += merged(bytes, at, Math.min(end, at + MAX_RUN_BYTES));
  remembered[2 * place] = hash;
  remembered[2 * place + 1] = count;
  return count;
}

function rankOf(bytes: Buffer, start: number, end: number): number {
  let hash = 1;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x9e3779b1);
  for (let slot = hash >>> 14; table[slot]; slot = (slot + 1) % SLOTS) {
    const rank = (table[slot] ?? 0) - 1;
    const shift = (offsets[rank] ?? 0) - start;
    let at = offsets[rank + 1] === end + shift ? start : end + 1;
    while (at < end && file[at + shift] === bytes[at]) at++;
    if (at === end) return rank;
  }
  return NO_TOKEN;
}

/** For `merged`, by a token's first byte: where the next token starts, and the rank of the two together. */
const nextStart = new Int32Array(MAX_RUN_BYTES);
const pairRank = new Int32Array(MAX_RUN_BYTES);

function rankPair(bytes: Buffer, start: number, length: number, at: number): void {
  const second = nextStart[at] ?? length;
  pairRank[at] = second < length ? rankOf(bytes, start + at, start + (nextStart[second] ?? length)) : NO_TOKEN;
}

/** Byte-pair encoding: joins the neighbours that make the commonest token, until none make one. */
function merged(bytes: Buffer, start: number, end: number): number {
  const length = end - start;
  for (let at = 0; at < length; at++) nextStart[at] = at + 1;
  for (let at = 0; at < length; at++) rankPair(bytes, start, length, at);
  for (let tokens = length; ; tokens--) {
    let best = 0;
    let beforeBest = -1;
    for (let before = 0, at = nextStart[0] ?? length; at < length; before = at, at = nextStart[at] ?? length) {
      if ((pairRank[at] ?? 0) >= (pairRank[best] ?? 0)) continue;
      best = at;
      beforeBest = before;
    }
    if (pairRank[best] === NO_TOKEN) return tokens;
    nextStart[best] = nextStart[nextStart[best] ?? 0] ?? length;
    rankPair(bytes, start, length, best);
    if (beforeBest !== -1) rankPair(bytes, start, length, beforeBest);
  }
}
