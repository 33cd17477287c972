// cl100k_base splits text into pieces before it looks up tokens. Its regular expression, written out for UTF-8
// bytes, is several times faster, and counting is most of a large audit's time.
const [END, LETTER, NUMBER, NEWLINE, SPACE, SYMBOL] = [0, 1, 2, 3, 4, 5];
const [APOSTROPHE, BLANK] = [39, 32];
const CLASSES = /(\p{L})|(\p{N})|([\r\n])|(\p{White_Space})/u;

/** By code point, filled in as characters are met. */
const kinds = new Uint8Array(0x110000);

function kindAt(bytes: Buffer, at: number): number {
  if (at >= bytes.length) return END;
  const byte = bytes[at] ?? 0;
  return (byte < 128 && kinds[byte]) || rareKindAt(bytes, at);
}

function rareKindAt(bytes: Buffer, at: number): number {
  const end = after(bytes, at);
  let point = (bytes[at] ?? 0) & (end - at === 1 ? 127 : 127 >> (end - at));
  for (let next = at + 1; next < end; next++) point = (point << 6) | ((bytes[next] ?? 0) & 63);
  kinds[point] ||= CLASSES.exec(String.fromCodePoint(point))?.findLastIndex(Boolean) ?? SYMBOL;
  return kinds[point] ?? SYMBOL;
}

function after(bytes: Buffer, at: number): number {
  const byte = bytes[at] ?? 0;
  return at + (byte < 128 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4);
}

function runEnd(bytes: Buffer, start: number, kind: number): number {
  let at = start;
  while (kindAt(bytes, at) === kind) at = after(bytes, at);
  return at;
}

/** Where the piece that starts at `start` ends. */
export function pieceEnd(bytes: Buffer, start: number): number {
  const kind = kindAt(bytes, start);
  let at = after(bytes, start);
  const following = kindAt(bytes, at);
  if (bytes[start] === APOSTROPHE) {
    const contraction = /^([sdmt]|ll|ve|re)/i.exec(bytes.toString('latin1', at, at + 2));
    if (contraction) return at + contraction[0].length;
  }
  if (kind === NUMBER) {
    for (let digits = 1; digits < 3 && kindAt(bytes, at) === NUMBER; digits++) at = after(bytes, at);
    return at;
  }
  if (kind === LETTER || (following === LETTER && kind !== NEWLINE)) return runEnd(bytes, at, LETTER);
  if (kind === SYMBOL || (following === SYMBOL && bytes[start] === BLANK))
    return runEnd(bytes, runEnd(bytes, at, SYMBOL), NEWLINE);

  // White space goes as far as its last line break, or else leaves its last character to the next piece.
  let lineEnd = kind === NEWLINE ? at : 0;
  let last = at;
  for (let next = following; next === SPACE || next === NEWLINE; next = kindAt(bytes, at)) {
    last = at;
    at = after(bytes, at);
    if (next === NEWLINE) lineEnd = at;
  }
  return at === bytes.length ? at : lineEnd || last;
}
