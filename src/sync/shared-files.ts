import { readFileSync, readlinkSync } from 'node:fs';
import { finding as coreFinding } from '../core/codes.js';
import { conflictSides } from '../core/conflicts.js';
import { hashOf } from '../core/hash.js';
import { lstat, readIfPresent } from '../core/paths.js';
import { isText, lineAt } from '../core/text.js';
import { type AreaPlanner, copyOf } from './area.js';
import { holdsMarker, strayStart } from './block.js';
import { finding } from './codes.js';
import { keyOf } from './entries.js';
import { jsonProblem } from './json-entries.js';

import { clear, edited, type SharedFile, type SharedSlot, withOriginals, withoutOwnConflict } from './shared-text.js';

const NOTHING_LEFT = /^\s*(\{\s*"\w+":\s*\{\}\s*\})?\s*$/;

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
  const found = withoutOwnConflict(planner, before?.toString() ?? '', [...slots, ...others]);
  if (!isEditable(planner, file, before, found, slots)) return;
  const edit = edited(planner, file, found, shared);
  const isFirstWrite = [...slots, ...others].every((slot) => planner.recordsOf(keyOf(slot)).length === 0);
  const isAnnounced = edit.needsBackup || stats?.isFile() === false;
  const keepsCopy = isAnnounced || isFirstWrite || edit.displaced.length > 0;
  const backup = stats && keepsCopy ? planner.backUp(path, file, stats, !isAnnounced) : undefined;
  const { ledger, area } = planner;
  for (const key of edit.displaced) ledger.recordOriginal(area.id, key, { owner, backup });
  if (isFirstWrite) {
    // When a whole generated file turns into a block, what that file displaced is still the original.
    const earliest =
      backup ?? (planner.vacated.has(file) ? ledger.area(area.id).originals.get(path)?.backup : undefined);
    ledger.recordOriginal(area.id, path, { owner, backup: earliest, emptied: hashOf(wanted.reduce(clear, edit.text)) });
  }

  const text = withOriginals(planner, edit.text, retired);
  if (wanted.length + others.length === 0 && planLeaving(planner, { path, file, owner, before }, edit.text, text))
    return;
  const content = Buffer.from(text);
  if (stats?.isFile() && before?.equals(content)) return;
  const mode = stats?.isFile() ? stats.mode & 0o777 : undefined;
  planner.changes.push({ action: before ? 'update' : 'create', path: file, content, mode, before, owner });
}

/** Once ACE's last entry is gone, a file that nobody else has changed goes back to how it was found, or away. */
function planLeaving(
  planner: AreaPlanner,
  { path, file, owner, before }: { path: string; file: string; owner: string; before?: Buffer },
  emptied: string,
  rest: string,
): boolean {
  const { ledger, area } = planner;
  const original = ledger.area(area.id).originals.get(path);
  const saved = planner.originalOf(path);
  ledger.recordOriginal(area.id, path, undefined);
  if (original?.emptied === hashOf(emptied) && saved?.stats.isDirectory() === false) {
    const isSame = saved.stats.isFile() && before?.equals(readFileSync(saved.file));
    if (!isSame) planner.changes.push({ ...copyOf(saved.file, saved.stats, file), owner, before });
    return true;
  }
  if (original?.backup || !NOTHING_LEFT.test(rest)) return false;
  planner.changes.push({
    action: 'remove',
    path: file,
    within: planner.locate(path).linkTarget ?? planner.root,
    owner,
    before,
  });
  planner.vacate(path, file);
  return true;
}

function isEditable(
  { findings }: AreaPlanner,
  file: string,
  bytes: Buffer | undefined,
  text: string,
  slots: SharedSlot[],
): boolean {
  if (bytes && !isText(bytes)) {
    findings.push(coreFinding('encoding', 'ACE shares this file, and can edit it only as UTF-8.', { file }));
    return false;
  }
  for (const slot of slots) {
    const stray = slot.kind === 'block' ? strayStart(text, slot.path, slot.name) : undefined;
    if (stray !== undefined) {
      const message = 'This start marker has no end marker, so the lines under it are left alone.';
      findings.push(finding('block-unclosed', message, { file, line: lineAt(text, stray) }));
    }
    if ('text' in slot && holdsMarker(String(slot.text), slot)) {
      findings.push(
        finding('block-marker', "A part holds a line that would start or end ACE's block in this file.", { file }),
      );
      return false;
    }
    const problem = slot.kind === 'json' ? jsonProblem(text, slot.parent) : undefined;
    if (problem) {
      const hint =
        conflictSides(text) && 'Settle the merge conflict in it. For an entry that ACE wrote, either side will do.';
      findings.push(finding('json-invalid', problem.message, { file, line: lineAt(text, problem.offset), hint }));
      return false;
    }
  }
  return true;
}
