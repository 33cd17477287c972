import { hash } from 'node:crypto';

export function hashOf(content: Buffer | string): string {
  return hash('sha256', content).slice(0, 20);
}

export const STAMP_LABEL = 'Context version: ';
const STAMP = new RegExp(`${STAMP_LABEL}\\d{4}-\\d\\d-\\d\\d-v\\d+`, 'g');
const STAMP_BYTES = Buffer.from(STAMP_LABEL);
const CARRIAGE_RETURN = 13;

export function withoutCrlf(content: Buffer): Buffer {
  if (!content.includes(CARRIAGE_RETURN) || content.includes(0)) return content;
  return Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}

const fingerprints = new WeakMap<Buffer, string>();

/** A hash that ignores what changes without anyone's edit: a checkout's line ends, and the stamp. */
export function fingerprint(content: Buffer): string {
  let hash = fingerprints.get(content);
  if (hash === undefined) {
    const text = withoutCrlf(content);
    const hasStamp = text.includes(STAMP_BYTES) && !text.includes(0);
    hash = hashOf(hasStamp ? Buffer.from(text.toString('latin1').replace(STAMP, STAMP_LABEL), 'latin1') : text);
    fingerprints.set(content, hash);
  }
  return hash;
}
