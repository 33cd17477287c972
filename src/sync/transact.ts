import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { FindingError, fails } from '../core/findings.js';
import { errorCode, lstat } from '../core/paths.js';
import { applyChanges } from './apply.js';
import { finding } from './codes.js';
import type { Plan } from './plan.js';
import type { WriteOptions } from './types.js';

export const STATE_FOLDER = '.ace-state';
/** After this long without a heartbeat, the lock of a killed run is taken over. */
const STALE_MS = 5000;

/** The state folder for work that belongs to no repository. */
export function userStateDir(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'ace');
}

/**
 * Makes a plan and applies it, unless it holds an error or this is a dry run. Planning takes no lock, so a run that
 * changes nothing writes nothing. If another run was at work meanwhile, `makePlan` is called again under the lock.
 */
export async function transact<Planned extends Plan>(
  stateDir: string,
  makePlan: () => Planned | Promise<Planned>,
  { dryRun, strict, progress }: WriteOptions = {},
): Promise<Planned & { applied: boolean }> {
  const lockFolder = join(stateDir, 'busy');
  const activity = (): number => (lstat(lockFolder) ? Number.NaN : (lstat(stateDir)?.mtimeMs ?? 0));
  const isSound = ({ findings }: Plan): boolean => !fails(findings, strict);

  const atStart = activity();
  let plan = await Promise.resolve()
    .then(makePlan)
    .catch((error: unknown) => {
      // The other run may have removed a file between two looks at it.
      if (activity() === atStart) throw error;
      return makePlan();
    });
  if (dryRun) return { ...plan, applied: false };
  if (activity() === atStart && (!isSound(plan) || plan.changes.length === 0))
    return { ...plan, applied: isSound(plan) };

  const { default: lockfile } = await import('proper-lockfile');
  let isCurrent = activity() === atStart;
  createStateDir(stateDir);
  // A long synchronous plan can miss a heartbeat. Every write is atomic and journalled, so carrying on is safe.
  const options = { lockfilePath: lockFolder, stale: STALE_MS, realpath: false, onCompromised: (): void => {} };
  const release = await lockfile.lock(stateDir, options).catch(async (error: unknown) => {
    if (errorCode(error) !== 'ELOCKED') throw error;
    isCurrent = false;
    progress?.('Waiting for another ace process');
    return lockfile.lock(stateDir, { ...options, retries: { retries: 1200, factor: 1, minTimeout: 100 } }).catch(() => {
      throw new FindingError(finding('busy', 'Another run has held this lock for two minutes.', { file: lockFolder }));
    });
  });
  try {
    if (!isCurrent) plan = await makePlan();
    if (isSound(plan)) await applyChanges(plan.changes, stateDir, progress);
    return { ...plan, applied: isSound(plan) };
  } finally {
    await release().catch(() => {});
  }
}

function createStateDir(stateDir: string): void {
  if (lstat(stateDir)?.isSymbolicLink() && stateDir.endsWith(STATE_FOLDER))
    throw new FindingError(
      finding('path-escapes', 'The state folder is a link, and ACE never writes through one.', { file: stateDir }),
    );
  mkdirSync(stateDir, { recursive: true });
  const ignoreFile = join(stateDir, '.gitignore');
  if (!lstat(ignoreFile)?.size) writeFileSync(ignoreFile, '*\n');
}
