import { git } from '../core/git.js';
import { fingerprint } from '../core/hash.js';
import { findBlock } from '../sync/block.js';
import { blockFingerprint, slotOf } from '../sync/entries.js';
import { LOCK_FILE, type Lock, parseLock } from './lock.js';

const MARKER = /^(<{7} |\|{7} |={7}$|>{7} )/;
/** What git was merging: the stages of a conflict, an operation under way, or a merge already committed. */
const SIDES = [
  [':2', ':3'],
  ...['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD'].map((other) => ['HEAD', other]),
  ['HEAD^1', 'HEAD^2'],
];

/**
 * Recognises a file that git merged from generated versions, with or without conflict markers. Each side must match
 * a lock, and each line must come from a side, so a hand edit on a branch or after the merge is never taken for one.
 */
export function mergeRecogniser(
  factoryDir: string,
  root: string,
  lock: Lock,
  lockedIn: (lock: Lock, key: string) => string[],
): (key: string, current: Buffer) => boolean {
  const locks = new Map<string, Lock>();
  const lockAt = (revision: string): Lock => {
    const found = locks.get(revision) ?? parseLock(show(factoryDir, revision, LOCK_FILE) ?? '').lock;
    locks.set(revision, found);
    return found;
  };

  return (key, current) => {
    const slot = slotOf(key);
    const isGenerated = (content: Buffer | string): boolean => {
      const hash = slot.kind === 'block' ? blockFingerprint(content.toString()) : fingerprint(Buffer.from(content));
      return (
        lockedIn(lock, key).includes(hash) || SIDES.flat().some((side) => lockedIn(lockAt(side), key).includes(hash))
      );
    };
    // A person may settle the lock's conflict with one side, and git a zip's with the other.
    if (isGenerated(current)) return true;
    const lines = linesOf(current.toString());
    const hasMarkers = lines.some((line) => line.startsWith('<<<<<<< '));
    if (!hasMarkers && !(lock.hasMergeMarkers && lockedIn(lock, key).length > 1)) return false;
    const versionAt = (revision: string): string | undefined => {
      const text = show(root, revision, slot.path);
      return slot.kind === 'block' ? findBlock(text ?? '', slot.path, slot.name)?.inner : text;
    };
    for (const revisions of SIDES) {
      const sides = revisions.map(versionAt);
      if (!sides.every((side) => side !== undefined)) continue;
      if (!sides.every(isGenerated)) return false;
      const known = new Set(sides.flatMap(linesOf));
      return withoutMergeBase(lines).every((line) => known.has(line) || MARKER.test(line));
    }
    return false;
  };
}

function show(cwd: string, revision: string, path: string): string | undefined {
  return git(cwd, ['cat-file', 'blob', `${revision}:./${path}`])?.toString();
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}

/** The diff3 conflict style also shows the common ancestor's lines. */
function withoutMergeBase(lines: string[]): string[] {
  let isBase = false;
  return lines.filter((line) => {
    if (MARKER.test(line)) isBase = line.startsWith('|');
    return !isBase;
  });
}
