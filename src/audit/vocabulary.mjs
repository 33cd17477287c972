// Run by the bundler. gpt-tokenizer takes several times Node's start-up to index its vocabulary, so the index is
// built once, here, in the form that tokens.ts searches.
import ranks from 'gpt-tokenizer/bpeRanks/cl100k_base';

const SLOTS = 1 << 18;

/** Little-endian words: the token count, a hash table of rank + 1, each token's offset. Then the tokens' bytes. */
export function vocabulary() {
  const tokens = ranks.map((token) => Buffer.from(token));
  const words = new Uint32Array(1 + SLOTS + tokens.length + 1);
  const [table, offsets] = [words.subarray(1), words.subarray(1 + SLOTS)];
  words[0] = tokens.length;
  offsets[0] = words.byteLength;
  for (const [rank, token] of tokens.entries()) {
    let slot = token.reduce((hash, byte) => Math.imul(hash ^ byte, 0x9e3779b1), 1) >>> 14;
    while (table[slot]) slot = (slot + 1) % SLOTS;
    table[slot] = rank + 1;
    offsets[rank + 1] = offsets[rank] + token.length;
  }
  return Buffer.concat([Buffer.from(words.buffer), ...tokens]);
}
