import { join } from 'node:path';
import { type Finding, hasErrors, type Progress } from '../core/findings.js';
import { withoutCrlf } from '../core/hash.js';
import { lstat, readIfPresent } from '../core/paths.js';
import type { RenderedSurface } from '../render/model.js';
import { type Factory, loadFactory } from '../source/factory.js';
import type { Area } from '../sync/area.js';
import { Ledger } from '../sync/ledger.js';
import { type Change, type Plan, planWrite } from '../sync/plan.js';
import { planSync } from '../sync/reconcile.js';
import { STATE_FOLDER } from '../sync/transact.js';
import { homeArea, outputsArea, type Run, repositoryArea, surfaceOfUnit } from './areas.js';
import { finding } from './codes.js';
import { checkIgnoredParts, personalIgnores } from './git-status.js';
import { LOCK_FILE, type LockSections, readLock, serializeLock } from './lock.js';
import { activeSurfaces, checkReach, outputPath, renderFactory } from './render-factory.js';

export interface BuildRequest {
  /** `install` builds the named surfaces and puts them in place; `uninstall` takes them back. */
  mode: 'build' | 'install' | 'uninstall';
  /** For a build, none means every active surface. */
  surfaces?: readonly string[];
  force?: boolean;
  progress?: Progress;
}

export interface BuildPlan extends Plan {
  factory: Factory;
  rendered: RenderedSurface[];
  /** The surfaces that are installed in the repository once the plan is applied. */
  installed: string[];
}

export function buildLedger(factoryDir: string, findings: Finding[]): Ledger {
  return new Ledger(join(factoryDir, STATE_FOLDER), 'state', findings);
}

/** The one plan behind build, check, install, uninstall and every dry run. */
export async function planBuild(
  dir: string,
  { mode, surfaces = [], force, progress }: BuildRequest,
): Promise<BuildPlan> {
  const findings: Finding[] = [];
  // A broken part must not keep a person from taking ACE's files back.
  const factory = loadFactory(dir, mode === 'uninstall' ? [] : findings, progress);
  const lock = readLock(dir, findings);
  const named = [...new Set(surfaces.map((name) => name.toLowerCase()))].filter((name) =>
    factory.surfaces.has(name, findings),
  );
  const isFull = surfaces.length === 0;
  const requested = new Map(
    [...lock.requested].filter(
      ([name]) => factory.surfaces.names.includes(name) && !(mode === 'uninstall' && named.includes(name)),
    ),
  );
  if (mode === 'install')
    for (const name of named) if (!factory.config.install.includes(name)) requested.set(name, ['install']);
  const active = activeSurfaces(factory, { ...lock, requested });
  const targetOf = (name: string): string | undefined => factory.surfaces.get(name, findings)?.install?.to;
  const installed = [...factory.config.install, ...requested.keys()].filter(
    (name) => targetOf(name) === 'repository' && !(mode === 'uninstall' && named.includes(name)),
  );
  checkRequest(factory, mode, named, active, findings);

  const toRender = mode === 'uninstall' || factory.config.isBroken ? [] : isFull ? active : named;
  const { surfaces: rendered, stamps } = await renderFactory(factory, lock, toRender, findings, progress);
  if (isFull && !hasErrors(findings)) checkReach(factory, rendered, findings);
  if (mode !== 'uninstall') checkIgnoredParts(factory, findings);
  const isSound = !hasErrors(findings);

  progress?.('Comparing with the files on disk');
  const run: Run = { factory, lock, findings, covers: (name) => isSound && (isFull || named.includes(name)) };
  const coversOutputs = (name: string): boolean => run.covers(name) && !(mode === 'uninstall' && active.includes(name));
  const outputs = outputsArea({ ...run, covers: coversOutputs }, rendered);
  const repository = repositoryArea(
    run,
    rendered.filter(({ surface }) => installed.includes(surface.name)),
    installed,
  );
  const homes = (mode === 'build' ? [] : named).flatMap((name) => {
    const surface = factory.surfaces.get(name, findings);
    return surface?.install?.to === 'home'
      ? homeArea(
          run,
          surface,
          rendered.find((item) => item.surface === surface),
        )
      : [];
  });
  const ignores =
    mode === 'uninstall' ? [] : personalIgnores(factory, personalOutputs(factory, active, findings), findings);
  const areas: Area[] = [...ignores, outputs.area, { ...repository.area, restore: mode === 'uninstall' }, ...homes];

  const ledger = buildLedger(dir, findings);
  const changes = planSync(ledger, areas, findings, force);
  for (const [unit, lines] of lock.stamps) if (!coversOutputs(surfaceOfUnit(unit))) stamps.set(unit, lines);
  changes.push(
    ...lockChange(dir, { requested, stamps, installed: repository.section, outputs: outputs.section }, findings),
  );
  return {
    factory,
    rendered,
    installed,
    findings,
    changes: hasErrors(findings) ? [] : ledger.around(changes, findings),
  };
}

function checkRequest(
  factory: Factory,
  mode: BuildRequest['mode'],
  named: string[],
  active: string[],
  findings: Finding[],
): void {
  const { config, surfaces } = factory;
  for (const [index, name] of config.install.entries()) {
    const surface = surfaces.get(name, findings);
    const where = { file: config.file, line: config.lineOf('install', index) };
    if (mode === 'uninstall' && named.includes(name))
      findings.push(finding('still-configured', `The next build installs ${name} again.`, where));
    if (!surface || surface.install?.to === 'repository') continue;
    const hint = `Move it to \`surfaces\`. ${surface.install ? `Run \`ace install ${name}\` to write to the home folder.` : (surface.deliver ?? '')}`;
    findings.push(finding('not-installable', `${name} has no place in a repository.`, { ...where, hint }));
  }
  for (const name of named) {
    const surface = surfaces.get(name, findings);
    if (mode === 'build' && !active.includes(name))
      findings.push(finding('not-configured', `${name} is not in \`surfaces\`, so the next full build removes it.`));
    if (mode !== 'build' && surface && !surface.install)
      findings.push(
        finding('not-installable', `${name} has no folder that its tool reads.`, { hint: surface.deliver }),
      );
  }
}

/** Ignore patterns come from the surfaces' paths, so they hold no word of a personal part. */
function personalOutputs(factory: Factory, active: string[], findings: Finding[]): string[] {
  if (!factory.parts.some(({ personal }) => personal)) return [];
  return active.flatMap((name) => {
    const { personal = {}, outputs = {}, install } = factory.surfaces.get(name, findings) ?? {};
    const paths = Object.values(personal).flatMap((form) =>
      [outputs[form ?? ''], outputs[outputs[form ?? '']?.listedIn ?? '']].flatMap((output) => output?.path ?? []),
    );
    const globs = paths.map((path) =>
      path
        .replace('{dir}', '**')
        .replace('{id}', '**/*')
        .replace(/\{\w+\}/g, '*'),
    );
    return globs.flatMap((glob) => [
      outputPath(factory, name, glob),
      ...(install?.to === 'repository' ? [join(factory.config.root, glob)] : []),
    ]);
  });
}

function lockChange(dir: string, sections: LockSections, findings: Finding[]): Change[] {
  const path = join(dir, LOCK_FILE);
  const text = serializeLock(sections);
  if (text === undefined) return lstat(path)?.isFile() ? [{ action: 'remove', path, before: readIfPresent(path) }] : [];
  return planWrite(path, text, findings).filter(({ before }) => !before || withoutCrlf(before).toString() !== text);
}
