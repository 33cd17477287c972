import { isUtf8 } from 'node:buffer';
import { readFileSync, readlinkSync } from 'node:fs';
import { finding as coreFinding } from '../core/codes.js';
import { hashOf } from '../core/hash.js';
import { lstat, readIfPresent } from '../core/paths.js';
import { lineAt } from '../core/text.js';
import { type AreaPlanner, copyOf } from './area.js';
import { findBlock, strayStart, withBlock } from './block.js';
import { finding } from './codes.js';
import {
  type BlockEntry,
  blockFingerprint,
  fingerprintOf,
  type JsonEntry,
  jsonFingerprint,
  keyOf,
  type Slot,
} from './entries.js';
import { jsonProblem, jsonValue, withJsonEntry } from './json-entries.js';

const NOTHING_LEFT = /^\s*(\{\s*"\w+":\s*\{\}\s*\})?\s*$/;

type SharedEntry = BlockEntry | JsonEntry;
type SharedSlot = Extract<Slot, { kind: 'block' | 'json' }>;

/** ACE's share of one file that people also write in. */
export interface SharedFile {
  owner: string;
  wanted: SharedEntry[];
  retired: SharedSlot[];
  /** Entries of owners that this run does not cover. */
  others: SharedSlot[];
}

function read(text: string, slot: SharedSlot): { hash: string; current?: Buffer } | undefined {
  if (slot.kind === 'block') {
    const inner = findBlock(text, slot.path, slot.name)?.inner;
    return inner === undefined ? undefined : { hash: blockFingerprint(inner), current: Buffer.from(inner) };
  }
  const value = jsonValue(text, slot.parent, slot.name);
  return value === undefined ? undefined : { hash: jsonFingerprint(value) };
}

function set(text: string, entry: SharedEntry): string {
  if (entry.kind === 'block') return withBlock(text, entry.path, entry.name, entry.text);
  return withJsonEntry(text, entry.parent, entry.name, entry.value);
}

function clear(text: string, slot: SharedSlot): string {
  return slot.kind === 'block'
    ? withBlock(text, slot.path, slot.name, undefined)
    : withJsonEntry(text, slot.parent, slot.name, undefined);
}

function describe(slot: SharedSlot): string {
  return slot.kind === 'block' ? "ACE's block" : `The entry "${slot.name}"`;
}

export function planShared(planner: AreaPlanner, path: string, shared: SharedFile): void {
  const { owner, wanted, retired, others } = shared;
  const { blocker } = planner.locate(path);
  if (blocker && (wanted.length === 0 || !planner.clearRoute(blocker, owner))) return;
  const { real: file, absent } = planner.locate(path);
  const stats = absent ? undefined : lstat(file);
  if (!stats?.isFile() && wanted.length === 0) return;
  if (stats && !stats.isFile()) {
    const overruled = stats.isSymbolicLink()
      ? planner.overrules(
          'conflict-link',
          file,
          `This is a link to ${readlinkSync(file)}, and ACE never writes through a link.`,
        )
      : planner.overrules('conflict-foreign', file, 'ACE needs a file here, but this is a folder.');
    if (!overruled) return;
  }

  const before = !stats || stats.isDirectory() ? undefined : readIfPresent(file);
  const slots = [...wanted, ...retired];
  if (before && !isEditable(planner, file, before, slots)) return;
  const edit = edited(planner, file, before?.toString() ?? '', shared);
  const isFirstWrite = [...slots, ...others].every((slot) => planner.recordsOf(keyOf(slot)).length === 0);
  const needsBackup = edit.needsBackup || stats?.isFile() === false;
  const backup = stats && (needsBackup || isFirstWrite) ? planner.backUp(path, file, stats, !needsBackup) : undefined;
  const { ledger, area } = planner;
  if (isFirstWrite)
    ledger.recordOriginal(area.id, path, { owner, backup, emptied: hashOf(wanted.reduce(clear, edit.text)) });

  if (wanted.length + others.length === 0 && planLeaving(planner, { path, file, owner, before }, edit.text)) return;
  const content = Buffer.from(edit.text);
  if (stats?.isFile() && before?.equals(content)) return;
  const mode = stats?.isFile() ? stats.mode & 0o777 : undefined;
  planner.changes.push({ action: before ? 'update' : 'create', path: file, content, mode, before, owner });
}

/** Once ACE's last entry is gone, a file that nobody else has changed goes back to how it was found, or away. */
function planLeaving(
  planner: AreaPlanner,
  { path, file, owner, before }: { path: string; file: string; owner: string; before?: Buffer },
  rest: string,
): boolean {
  const { ledger, area } = planner;
  const original = ledger.area(area.id).originals.get(path);
  const saved = planner.originalOf(path);
  ledger.recordOriginal(area.id, path, undefined);
  if (original?.emptied === hashOf(rest) && saved?.stats.isDirectory() === false) {
    const isSame = saved.stats.isFile() && before?.equals(readFileSync(saved.file));
    if (!isSame) planner.changes.push({ ...copyOf(saved.file, saved.stats, file), owner, before });
    return true;
  }
  if (original?.backup || !NOTHING_LEFT.test(rest)) return false;
  planner.changes.push({ action: 'remove', path: file, within: planner.root, owner, before });
  planner.vacate(path, file);
  return true;
}

function isEditable({ findings }: AreaPlanner, file: string, bytes: Buffer, slots: SharedSlot[]): boolean {
  if (!isUtf8(bytes) || bytes.includes(0)) {
    findings.push(coreFinding('encoding', 'ACE shares this file, and can edit it only as UTF-8.', { file }));
    return false;
  }
  const text = bytes.toString();
  for (const slot of slots) {
    const stray = slot.kind === 'block' ? strayStart(text, slot.path, slot.name) : undefined;
    if (stray !== undefined) {
      const message = 'This start marker has no end marker, so the lines under it are left alone.';
      findings.push(finding('block-unclosed', message, { file, line: lineAt(text, stray) }));
    }
    const problem = slot.kind === 'json' ? jsonProblem(text, slot.parent) : undefined;
    if (problem) {
      findings.push(finding('json-invalid', problem.message, { file, line: lineAt(text, problem.offset) }));
      return false;
    }
  }
  return true;
}

function edited(
  planner: AreaPlanner,
  file: string,
  before: string,
  shared: SharedFile,
): { text: string; needsBackup: boolean } {
  let text = before;
  let needsBackup = false;
  for (const slot of shared.retired) {
    const found = read(text, slot);
    const verdict = found && planner.judge(keyOf(slot), [found.hash], found.current);
    if (verdict === 'ours' || verdict === 'takeover') text = clear(text, slot);
    else if (found)
      planner.findings.push(
        finding('edited-leftover', `${describe(slot)} is no longer generated, but it was edited, so it stays.`, {
          file,
        }),
      );
    needsBackup ||= verdict === 'takeover';
  }
  for (const entry of shared.wanted) {
    const found = read(text, entry);
    const isCurrent = found?.hash === fingerprintOf(entry);
    // A block's fingerprint ignores its stamp, which must still be brought up to date.
    const words = (source = ''): string => source.replaceAll('\r', '').trim();
    if (isCurrent && (entry.kind === 'json' || words(found.current?.toString()) === words(entry.text))) continue;
    const verdict = !found || isCurrent ? 'ours' : planner.judge(keyOf(entry), [found.hash], found.current);
    if (verdict === 'edited' || verdict === 'foreign') {
      const problem = verdict === 'edited' ? 'was edited after ACE wrote it' : 'is not one that ACE wrote';
      if (!planner.overrules(`conflict-${verdict}`, file, `${describe(entry)} ${problem}.`)) continue;
    }
    needsBackup ||= verdict !== 'ours';
    text = set(text, entry);
  }
  return { text, needsBackup };
}
