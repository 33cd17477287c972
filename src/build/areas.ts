import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import type { Finding } from '../core/findings.js';
import { isInside, isSafeRelative, realPath, toPosix } from '../core/paths.js';
import type { RenderedSurface } from '../render/model.js';
import { CONFIG_FILE } from '../source/config.js';
import type { Factory } from '../source/factory.js';
import type { Surface } from '../source/surface-schema.js';
import type { Area } from '../sync/area.js';
import { finding as syncFinding } from '../sync/codes.js';
import { type Entry, fingerprintOf, keyOf, slotOf } from '../sync/entries.js';
import type { Written } from '../sync/ledger.js';
import { STATE_FOLDER } from '../sync/transact.js';
import { finding } from './codes.js';
import { homeFolder, installedEntries } from './installs.js';
import { LOCK_FILE, type Lock } from './lock.js';
import { mergeRecogniser } from './merges.js';
import { OUTPUT_FOLDER } from './render-factory.js';

/** The ids of the build's areas in this machine's records. A home folder's is its path. */
export const OUTPUTS = 'outputs';
export const REPOSITORY = 'repository';

/** What one run works with. `covers` tells whether it speaks for a surface. */
export interface Run {
  factory: Factory;
  lock: Lock;
  findings: Finding[];
  covers(surfaceName: string): boolean;
}

/** An area, and its section of the lock once it is in step. */
export interface LockedArea {
  area: Area;
  section: Map<string, string[]>;
}

export function surfaceOfUnit(key: string): string {
  return key.slice(0, key.indexOf('/'));
}

export function outputsArea({ factory, lock, covers }: Run, rendered: readonly RenderedSurface[]): LockedArea {
  const section = new Map([...lock.outputs].filter(([key]) => !covers(surfaceOfUnit(key))));
  const wanted = rendered.flatMap(({ surface: { name }, files }) =>
    files.map(({ path, content, executable, draft }): Entry => {
      const prefix = `${OUTPUT_FOLDER}/${name}/`;
      const entry = {
        kind: 'file',
        path: prefix + path,
        owner: name,
        content,
        executable,
        folder: draft.folder && prefix + draft.folder,
      } as const;
      if (!draft.personal) section.set(`${name}/${path}`, [fingerprintOf(entry)]);
      return entry;
    }),
  );
  const committed = new Map(
    [...lock.outputs].map(([key, hashes]) => [`${OUTPUT_FOLDER}/${key}`, { owner: surfaceOfUnit(key), hashes }]),
  );
  const isGenerated = mergeRecogniser(
    factory.dir,
    factory.dir,
    lock,
    ({ outputs }, key) => outputs.get(key.slice(OUTPUT_FOLDER.length + 1)) ?? [],
  );
  return {
    area: { id: OUTPUTS, root: factory.dir, wanted, committed, covers, isGenerated, mayFollow: () => false },
    section,
  };
}

function installedRecord(lines: readonly string[]): Written {
  const words = lines.map((line) => line.split(' '));
  return { owner: words[0]?.[1] ?? '', hashes: words.map(([hash = '']) => hash) };
}

/** `installed` names every surface that is installed in the repository after this run. */
export function repositoryArea(
  run: Run,
  rendered: readonly RenderedSurface[],
  installed: readonly string[],
): LockedArea {
  const { factory, lock, findings } = run;
  const { root } = factory.config;
  // Two surfaces can share a file; it stays while one of them that this run leaves alone is installed.
  const holders = (owner: string): string[] =>
    owner.split('+').filter((name) => !run.covers(name) && installed.includes(name));
  const covers = (owner: string): boolean => owner.split('+').some(run.covers) && holders(owner).length === 0;
  const committed = new Map([...lock.installed].map(([key, lines]) => [key, installedRecord(lines)]));
  const recordedPaths = new Set([...committed.keys()].map((key) => slotOf(key).path));
  const placed = rendered.flatMap((surface) =>
    installedEntries(surface, factory.config, root, (path) => recordedPaths.has(path)),
  );

  const section = new Map<string, string[]>();
  const owners = new Map<string, string[]>();
  for (const [key, { owner, hashes }] of committed) {
    if (covers(owner)) continue;
    owners.set(
      key,
      owner.split('+').filter((name) => !run.covers(name)),
    );
    section.set(key, [`${hashes[0]} ${owners.get(key)?.join('+')}`]);
  }
  for (const { entry } of placed)
    owners.set(keyOf(entry), [...new Set([...(owners.get(keyOf(entry)) ?? []), entry.owner])].sort());
  for (const { entry, file } of placed) {
    const key = keyOf(entry);
    const shared = owners.get(key)?.join('+') ?? entry.owner;
    if (!file.draft.personal) section.set(key, [`${fingerprintOf(entry)} ${shared}`]);
  }

  const own = ['parts', 'surfaces', 'templates', OUTPUT_FOLDER, STATE_FOLDER, CONFIG_FILE, LOCK_FILE].map((name) =>
    join(realPath(factory.dir), name),
  );
  const reserved = own.map((path) => `${toPosix(relative(realPath(root), path))}/`.toLowerCase());
  const intruder = placed.find(({ entry }) =>
    reserved.some((prefix) => `${entry.path}/`.toLowerCase().startsWith(prefix)),
  );
  if (intruder) {
    const message = `${intruder.entry.owner} would install ${intruder.entry.path} among the factory's own files.`;
    findings.push(
      syncFinding('path-escapes', message, {
        file: intruder.file.draft.views[0]?.part.file,
        hint: "Change the part's `dir`, or the surface's path.",
      }),
    );
  }
  if (placed.length > 0 && realPath(root) === realPath(homedir()) && root !== factory.dir) {
    const hint = 'Set `root` to a repository, or give the parts `scope: global` and install a user-level surface.';
    findings.push(
      finding('not-installable', 'The repository would be the home folder, where a build never writes.', {
        file: factory.config.file,
        hint,
      }),
    );
  }
  const mayFollow = (_: string, real: string): boolean =>
    isSafeRelative(toPosix(relative(realPath(root), real)) || 'root') && !own.some((path) => isInside(path, real));
  const isGenerated = mergeRecogniser(
    factory.dir,
    root,
    lock,
    (side, key) => installedRecord(side.installed.get(key) ?? []).hashes,
  );
  const wanted = placed.map(({ entry }) => entry);
  return { area: { id: REPOSITORY, root, wanted, committed, covers, isGenerated, mayFollow }, section };
}

/** With no rendering, the surface is taken back. Only this machine records what is in its home folder. */
export function homeArea({ factory, findings }: Run, surface: Surface, rendered?: RenderedSurface): Area[] {
  const root = homeFolder(surface);
  if (!root) {
    findings.push(
      finding('not-installable', `${surface.name} names no folder for ${process.platform}.`, { file: surface.file }),
    );
    return [];
  }
  const wanted = rendered
    ? installedEntries(rendered, factory.config, root, () => false).map(({ entry }) => entry)
    : [];
  return [{ id: root, root, wanted, covers: (owner) => owner === surface.name, restore: !rendered }];
}
