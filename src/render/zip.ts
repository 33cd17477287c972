import { posix } from 'node:path';
import { type Zippable, zipSync } from 'fflate';
import type { RenderedFile } from './model.js';

const UNIX = 3;
const REGULAR_FILE = 0o100000;

/** Zips a skill folder, the same way on every machine. */
export function zipFolder(
  folder: string,
  members: readonly Pick<RenderedFile, 'path' | 'content' | 'executable'>[],
): Buffer {
  // A zip stores local time, so a date made from local fields gives the same bytes in every zone.
  const mtime = new Date(2000, 0, 15, 12);
  const entries: Zippable = {};
  for (const { path, content, executable } of members) {
    const attrs = (REGULAR_FILE | (executable ? 0o755 : 0o644)) * 0x10000;
    entries[posix.basename(folder) + path.slice(folder.length)] = [content, { mtime, os: UNIX, attrs }];
  }
  return Buffer.from(zipSync(entries));
}
