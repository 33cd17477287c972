// Counts cl100k_base tokens from the index that vocabulary.mjs builds. A test holds it to gpt-tokenizer's counts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../core/paths.js';

const SLOTS = 1 << 18;
const NO_TOKEN = 0x7fffffff;
/** Merging takes quadratic time, so a longer unbroken run is counted in stretches. */
const MAX_RUN_BYTES = 512;
const PIECE =
  /'(?:[sSdDmMtT]|[lL][lL]|[vVrR][eE])|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+$|\s*[\r\n]|\s+(?!\S)|\s/uy;

const file = readFileSync(join(packageRoot(), 'dist/cl100k.bin'));
const table = new Uint32Array(file.buffer, file.byteOffset + 4, SLOTS);
const offsets = new Uint32Array(file.buffer, table.byteOffset + table.byteLength, file.readUInt32LE(0) + 1);

export function tokensIn(text: string): number {
  const bytes = Buffer.from(text);
  const isAscii = bytes.length === text.length;
  let total = 0;
  PIECE.lastIndex = 0;
  for (let at = 0, start = 0; PIECE.test(text); at = PIECE.lastIndex) {
    const end = isAscii ? PIECE.lastIndex : start + byteLength(text, at, PIECE.lastIndex);
    if (rankOf(bytes, start, end) !== NO_TOKEN) total++;
    else
      for (; start < end; start += MAX_RUN_BYTES) total += merged(bytes, start, Math.min(end, start + MAX_RUN_BYTES));
    start = end;
  }
  return total;
}

function byteLength(text: string, start: number, end: number): number {
  for (let at = start; at < end; at++) if (text.charCodeAt(at) > 127) return Buffer.byteLength(text.slice(start, end));
  return end - start;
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

/** Byte-pair encoding: joins the neighbours that make the commonest token, until none make one. */
function merged(bytes: Buffer, start: number, end: number): number {
  const cuts: number[] = [];
  const ranks: number[] = [];
  const pairAt = (index: number): number =>
    index + 2 < cuts.length ? rankOf(bytes, cuts[index] ?? 0, cuts[index + 2] ?? 0) : NO_TOKEN;
  for (let at = start; at <= end; at++) cuts.push(at);
  for (let index = 0; index < end - start; index++) ranks.push(pairAt(index));
  for (;;) {
    let best = 0;
    for (let index = 1; index < ranks.length; index++) if ((ranks[index] ?? 0) < (ranks[best] ?? 0)) best = index;
    if (ranks[best] === NO_TOKEN) return ranks.length;
    cuts.splice(best + 1, 1);
    ranks.splice(best + 1, 1);
    ranks[best] = pairAt(best);
    if (best > 0) ranks[best - 1] = pairAt(best - 1);
  }
}
