import { readFileSync } from 'node:fs';
import { conflictSides } from '../core/conflicts.js';
import type { AreaPlanner } from './area.js';
import { findBlock, withBlock } from './block.js';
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
import { holdsComment, jsonProblem, jsonValue, withJsonEntry } from './json-entries.js';

type SharedEntry = BlockEntry | JsonEntry;
export type SharedSlot = Extract<Slot, { kind: 'block' | 'json' }>;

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

export function clear(text: string, slot: SharedSlot): string {
  return slot.kind === 'block'
    ? withBlock(text, slot.path, slot.name, undefined)
    : withJsonEntry(text, slot.parent, slot.name, undefined);
}

function describe(slot: SharedSlot): string {
  return slot.kind === 'block' ? "ACE's block" : `The entry "${slot.name}"`;
}

export interface Edit {
  text: string;
  needsBackup: boolean;
  /** The keys of entries that were a person's before this edit. */
  displaced: string[];
}

function judge(planner: AreaPlanner, text: string, slot: SharedSlot): ReturnType<AreaPlanner['judge']> | 'absent' {
  const found = read(text, slot);
  if (!found || found.current?.toString().trim() === '') return 'absent';
  const verdict = planner.judge(keyOf(slot), [found.hash], found.current);
  return verdict === 'ours' && slot.kind === 'json' && holdsComment(text, slot.parent, slot.name) ? 'edited' : verdict;
}

export function edited(planner: AreaPlanner, file: string, before: string, shared: SharedFile): Edit {
  const edit: Edit = { text: before, needsBackup: false, displaced: [] };
  for (const slot of shared.retired) {
    const verdict = judge(planner, edit.text, slot);
    if (verdict === 'edited' || verdict === 'foreign') {
      const message = `${describe(slot)} is no longer generated, but it was edited, so it stays.`;
      planner.findings.push(finding('edited-leftover', message, { file }));
    } else edit.text = clear(edit.text, slot);
    edit.needsBackup ||= verdict === 'takeover';
  }
  for (const entry of shared.wanted) {
    const found = read(edit.text, entry);
    const isCurrent = found?.hash === fingerprintOf(entry);
    if (found && entry.kind === 'json' && planner.recordsOf(keyOf(entry)).length === 0)
      edit.displaced.push(keyOf(entry));
    // A block's fingerprint ignores its stamp, which must still be brought up to date.
    const words = (source = ''): string => source.replaceAll('\r', '').trim();
    if (isCurrent && (entry.kind === 'json' || words(found.current?.toString()) === words(entry.text))) continue;
    const verdict = isCurrent ? 'ours' : judge(planner, edit.text, entry);
    if (verdict === 'edited' || verdict === 'foreign') {
      const problem = verdict === 'edited' ? 'was edited after ACE wrote it' : 'is not one that ACE wrote';
      if (!planner.overrules(`conflict-${verdict}`, file, `${describe(entry)} ${problem}.`)) continue;
    }
    edit.needsBackup ||= verdict !== 'ours' && verdict !== 'absent';
    edit.text = set(edit.text, entry);
  }
  return edit;
}

/** Puts back the entries that a person had under the names that ACE is giving up. */
export function withOriginals(planner: AreaPlanner, text: string, retired: readonly SharedSlot[]): string {
  return retired.reduce((result, slot) => {
    const saved = planner.originalOf(keyOf(slot));
    planner.ledger.recordOriginal(planner.area.id, keyOf(slot), undefined);
    if (slot.kind !== 'json' || !saved?.stats.isFile() || read(result, slot)) return result;
    const value = jsonValue(readFileSync(saved.file, 'utf8'), slot.parent, slot.name);
    return withJsonEntry(result, slot.parent, slot.name, value);
  }, text);
}

/** Settles a merge conflict in a JSON file whose two sides differ only in ACE's own, unedited entries. */
export function withoutOwnConflict(planner: AreaPlanner, text: string, slots: readonly SharedSlot[]): string {
  const sides = conflictSides(text);
  if (
    !sides ||
    slots.some(
      (slot) => slot.kind !== 'json' || jsonProblem(sides.ours, slot.parent) || jsonProblem(sides.theirs, slot.parent),
    )
  )
    return text;
  const theRest = (side: string): string =>
    slots.reduce((rest, slot) => (judge(planner, rest, slot) === 'ours' ? clear(rest, slot) : rest), side);
  return theRest(sides.ours) === theRest(sides.theirs) ? sides.ours : text;
}
