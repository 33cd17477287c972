import {
  chmodSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Progress } from '../core/findings.js';
import { errorCode, isInside, lstat } from '../core/paths.js';
import type { Change } from './plan.js';

/** The only code that changes a person's folders. Call it through `transact`, which holds the lock. */
export async function applyChanges(changes: readonly Change[], stateDir: string, progress?: Progress): Promise<void> {
  const staging = join(stateDir, 'staging');
  const staged = (index: number): string => join(staging, String(index));
  const folders = new Set<string>();
  const inTurn = async (step: string, act: (change: Change, index: number) => void | Promise<void>): Promise<void> => {
    for (const [index, change] of changes.entries()) {
      const pending = act(change, index);
      if (pending) await pending;
      if (index % 200 !== 199) continue;
      progress?.(step, index, changes.length);
      // Lets the lock's heartbeat run.
      await setImmediate();
    }
  };
  const makeRoomFor = (file: string): void => {
    if (!folders.has(dirname(file))) mkdirSync(dirname(file), { recursive: true });
    folders.add(dirname(file));
  };

  rmSync(staging, { recursive: true, force: true });
  mkdirSync(staging, { mode: 0o700 });
  try {
    // All content is on disk before the first file is replaced, so a full disk changes nothing.
    await inTurn('Writing', (change, index) => {
      if ('content' in change) writeNew(staged(index), change);
    });
    await inTurn('Placing', (change, index) => {
      if (change.action === 'remove') {
        folders.clear();
        return remove(change.path, change.within);
      }
      if (change.action === 'move') {
        folders.clear();
        return move(change.path, change.to);
      }
      makeRoomFor(change.path);
      return change.action === 'link' ? link(change.path, change.target) : place(staged(index), change);
    });
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

type Write = Extract<Change, { content: Buffer }>;

function writeNew(file: string, { content, mode }: Write): void {
  writeFileSync(file, content, { flag: 'wx', mode });
  if (mode !== undefined) chmodSync(file, mode);
}

function beside(file: string): string {
  const temporary = join(dirname(file), `.${basename(file).slice(0, 100)}.ace-tmp`);
  rmSync(temporary, { force: true });
  return temporary;
}

function place(staged: string, change: Write): void {
  try {
    renameSync(staged, change.path);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV' && !lstat(change.path)?.isDirectory()) throw error;
    // A rename is atomic only within one file system.
    removeEmptyFolder(change.path);
    const temporary = beside(change.path);
    writeNew(temporary, change);
    renameSync(temporary, change.path);
  }
}

function link(file: string, target: string): void {
  removeEmptyFolder(file);
  const isTaken = lstat(file) !== undefined;
  const made = isTaken ? beside(file) : file;
  // Windows lets anyone make a junction, which serves for folders. Other systems ignore the type.
  const type = process.platform === 'win32' && lstat(target)?.isDirectory() ? 'junction' : undefined;
  symlinkSync(target, made, type);
  if (isTaken && type) rmSync(file);
  if (isTaken) renameSync(made, file);
}

/** Throws if the folder still holds a file. */
function removeEmptyFolder(folder: string): void {
  if (!lstat(folder)?.isDirectory()) return;
  for (const name of readdirSync(folder)) removeEmptyFolder(join(folder, name));
  rmdirSync(folder);
}

function remove(file: string, within: string | undefined): void {
  if (lstat(file)) unlinkSync(file);
  for (let folder = dirname(file); within && folder !== within && isInside(within, folder); folder = dirname(folder)) {
    try {
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}

async function move(from: string, to: string): Promise<void> {
  const { default: extra } = await import('fs-extra');
  removeEmptyFolder(to);
  // Unlike a rename, this crosses file systems and never overwrites.
  extra.moveSync(from, to, { overwrite: false });
}
