import { join, resolve } from 'node:path';
import { type Report, withoutRepeats } from '../core/findings.js';
import { realPath } from '../core/paths.js';
import type { Size } from '../render/model.js';
import { requireFactory } from '../source/config.js';
import { type ChangeSummary, summarize } from '../sync/plan.js';
import { STATE_FOLDER, transact, type WriteOptions } from '../sync/transact.js';
import { finding } from './codes.js';
import { type BuildPlan, type BuildRequest, planBuild } from './plan-build.js';
import { outputPath } from './render-factory.js';

export interface FactoryOptions {
  /** Where to start looking for the factory. Default: the working directory. */
  cwd?: string;
}

export interface BuildOptions extends FactoryOptions, WriteOptions {
  /** Default: those of ace.yaml. */
  surfaces?: readonly string[];
}

export interface SurfaceReport {
  name: string;
  /** Its folder under dist-context. */
  dir: string;
  files: number;
  /** Whether a build keeps a copy in the repository. */
  installed: boolean;
  sizes: Size[];
  /** How a person gets it into the tool. */
  deliver?: string;
  /** The zips, or else the files, that changed and must be delivered again by hand. */
  redeliver: string[];
}

export interface BuildReport extends Report {
  /** False after an error, and in a dry run. */
  applied: boolean;
  changes: ChangeSummary[];
  surfaces: SurfaceReport[];
}

export function factoryDirOf({ cwd = '.' }: FactoryOptions): string {
  return requireFactory(realPath(resolve(cwd)));
}

export async function runPlan(mode: BuildRequest['mode'], options: BuildOptions): Promise<BuildReport> {
  const dir = factoryDirOf(options);
  const { applied, ...plan } = await transact(
    join(dir, STATE_FOLDER),
    () => planBuild(dir, { ...options, mode }),
    options,
  );
  const changes = applied || options.dryRun ? summarize(plan.changes) : [];
  const findings = withoutRepeats(plan.findings).filter(({ code }) => applied || code !== 'backup-saved');
  if (mode === 'uninstall' && applied && changes.length === 0)
    findings.push(finding('not-installed', 'Nothing of that is installed.'));
  return { applied, changes, surfaces: surfaceReports(plan, changes), findings };
}

/** Writes each surface under dist-context, and those in `install` into the repository too. */
export function build(options: BuildOptions = {}): Promise<BuildReport> {
  return runPlan('build', options);
}

function surfaceReports({ factory, rendered, installed }: BuildPlan, changes: ChangeSummary[]): SurfaceReport[] {
  const written = new Set(changes.filter(({ action }) => action !== 'remove').map(({ path }) => path));
  return rendered.map(({ surface: { name, deliver, kind, install }, files, sizes }) => {
    const zips = files.filter(({ role }) => role === 'zip');
    const byHand =
      kind !== 'chat' || install ? [] : zips.length > 0 ? zips : files.filter(({ role }) => role === 'document');
    const redeliver = byHand.map(({ path }) => outputPath(factory, name, path)).filter((path) => written.has(path));
    return {
      name,
      dir: outputPath(factory, name),
      files: files.length,
      installed: installed.includes(name),
      sizes,
      deliver,
      redeliver,
    };
  });
}
