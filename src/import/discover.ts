import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, parse, relative } from 'node:path';
import { REPOSITORY } from '../build/areas.js';
import { homeFolder } from '../build/installs.js';
import { OUTPUT_FOLDER } from '../build/render-factory.js';
import { ignoredByGit } from '../core/git.js';
import { compareNatural } from '../core/names.js';
import { findGitRoot, isClutter, isInside, lstat, realPath, toPosix } from '../core/paths.js';
import { count, messageOf, someOf } from '../core/text.js';
import { idOf, readManifests } from '../library/manifest.js';
import { CONFIG_FILE } from '../source/config.js';
import { finding } from './codes.js';
import { type Format, recognise, TOOL_FOLDER } from './formats.js';
import type { ImportContext, Site, Source } from './model.js';

export const USER_SURFACE = 'claude-code-user';
const NOT_CONTEXT = /^(readme|licen[cs]e|changelog|contributing|code_of_conduct|security\.md$)/i;
const MEANT_FOR_A_TOOL = /(^|\/)\.\w+\/(rules|skills|agents|commands|instructions|prompts)\/(.*\/)?[^./][^/]*$/;
const USER_FILES = [
  '.codex/AGENTS.md',
  '.gemini/GEMINI.md',
  '.codeium/windsurf/memories/global_rules.md',
  '.agents/skills',
  '.codex/skills',
  '.cursor/skills',
  '.gemini/skills',
];

export interface Search {
  /** Absolute. */
  paths: string[];
  global?: boolean;
  as?: Format;
}

function userSite({ factory }: Pick<ImportContext, 'factory'>): Site {
  const surface = factory.surfaces.get(USER_SURFACE, []);
  const root = (surface && homeFolder(surface)) ?? join(homedir(), '.claude');
  return { area: root, root };
}

/** Finds the files to import, with the leading copy of any text first. */
export function discover({ paths, global = false, as }: Search, context: ImportContext): Source[] {
  const { factory, findings } = context;
  const repository: Site = { area: REPOSITORY, root: factory.config.root };
  const user = userSite(context);
  const isHome = isInside(repository.root, realPath(homedir()));
  const userPaths = [
    ...['CLAUDE.md', 'settings.json', 'rules', 'skills', 'agents', 'commands'].map((name) => join(user.root, name)),
    ...USER_FILES.map((path) => join(homedir(), path)),
  ];

  const sourceAt = (file: string, base: string): Source | undefined => {
    const below = (folder: string): string => toPosix(relative(folder, file));
    if (isInside(user.root, file)) {
      const known = recognise(`.claude/${below(user.root)}`);
      if (known?.isInPlace) return { ...known, file, tool: USER_SURFACE, global: true, site: user };
    }
    const isUsers = userPaths.some((path) => isInside(path, file));
    const isOwn = !global && !isUsers && !isHome && isInside(repository.root, file);
    const near = recognise(below(isOwn ? repository.root : base));
    // The folders above a named file can tell what it is, but not where it applies.
    const name =
      isUsers && !file.endsWith('SKILL.md') ? basename(file).replace('global_rules.md', '.windsurfrules') : '';
    const known = near?.isInPlace ? near : recognise(name || below(parse(file).root));
    if (!known) return undefined;
    const isPlaced = known === near;
    const site = isOwn && isPlaced && known.tool ? repository : undefined;
    return { ...known, file, dir: isPlaced ? known.dir : '', isInPlace: isPlaced, global: global || isUsers, site };
  };

  const inFolder = (folder: string): Source[] => {
    const isRepository = isInside(folder, repository.root) || existsSync(join(folder, '.git'));
    const passed: string[] = [];
    const found = walk(folder, context).flatMap((file) => {
      const source = sourceAt(file, folder);
      if (source?.site || source?.isInPlace || (source && isInside(user.root, file) && source.tool)) return [source];
      if (isRepository && !MEANT_FOR_A_TOOL.test(toPosix(relative(folder, file)))) return [];
      const isDocument = source?.format === 'note' || source?.format === 'agent' || source?.format === 'command';
      const isAside = NOT_CONTEXT.test(basename(file)) || /(^|[\\/])\.[^\\/]+[\\/]/.test(relative(folder, file));
      if (source && !isRepository && !(isDocument && isAside)) return [source];
      passed.push(toPosix(relative(folder, file)));
      return [];
    });
    const message = `ACE does not take ${count(passed.length, 'file')} here for context: ${someOf(passed)}.`;
    if (passed.length > 0) findings.push(finding('import-passed-over', message, { file: folder }));
    return found;
  };

  const named = (file: string): Source[] => {
    if (!existsSync(file)) {
      const message = lstat(file) ? 'This link leads nowhere.' : 'There is no such file or folder.';
      findings.push(finding('import-skipped', message, { file }));
    } else if (isFactorys(file, context))
      findings.push(finding('import-skipped', 'This belongs to the factory already.', { file, hint: 'Leave it out.' }));
    else if (statSync(file).isDirectory())
      return isInside(file, realPath(homedir())) ? userLayer() : file === user.root ? userLayer(file) : inFolder(file);
    else {
      const note = { format: 'note', name: parse(file).name, dir: '', personal: /\.local\./i.test(file) } as const;
      const source = sourceAt(file, dirname(file));
      if (source || as || /^(\.txt)?$/i.test(parse(file).ext))
        return [source ?? { ...note, file, global, isInPlace: false, rank: Number.MAX_SAFE_INTEGER }];
      const hint = 'Add `--as note` to import it as plain text.';
      findings.push(finding('import-skipped', 'This is no format that ACE reads.', { file, hint }));
    }
    return [];
  };
  const userLayer = (within = ''): Source[] =>
    userPaths.filter((path) => path.startsWith(within) && existsSync(path)).flatMap(named);

  const found = paths.length > 0 ? paths.flatMap(named) : global ? userLayer() : named(repository.root);
  const isTaken = linkFilter(paths, [repository, user], context);
  return [...new Map(found.map((source) => [source.file, source])).values()]
    .filter(isTaken)
    .map((source) =>
      as && !source.tool && source.format !== 'skill' ? { ...source, format: as, isDeclared: true } : source,
    )
    .map((source) => (source.tool === USER_SURFACE ? { ...source, rank: -1 / (1 + source.rank) } : source))
    .sort((a, b) => a.rank - b.rank || compareNatural(a.dir, b.dir) || compareNatural(a.file, b.file));
}

function isFactorys(path: string, { factory }: ImportContext): boolean {
  const own = ['parts', OUTPUT_FOLDER, 'surfaces', 'templates'];
  return own.some((name) => isInside(join(factory.dir, name), path));
}

/** Leaves out what `ace link` provides, and what a link brings in from outside unless it was asked for by name. */
function linkFilter(paths: string[], sites: Site[], { findings }: ImportContext): (source: Source) => boolean {
  const listed = new Set(
    sites.flatMap(({ area, root }) =>
      readManifests(area === REPOSITORY ? join(root, '.claude') : root, []).map((item) => `${area}/${idOf(item)}`),
    ),
  );
  return ({ file, format, name, site, global }) => {
    if (!site) return true;
    if ((format === 'skill' || format === 'agent') && listed.has(`${site.area}/${idOf({ kind: format, name })}`))
      return false;
    const isAskedFor = paths.includes(file) || (format === 'skill' && paths.includes(dirname(file)));
    if (isAskedFor || (global && format === 'root') || isInside(realPath(site.root), realPath(file))) return true;
    findings.push(finding('import-linked', `This is a link to ${realPath(file)}, so it is not imported.`, { file }));
    return false;
  };
}

/** The files under a folder, level by level, so that git is asked once a level which folders it ignores. */
function walk(top: string, context: ImportContext): string[] {
  const files: string[] = [];
  const hasGit = findGitRoot(top) !== undefined && ignoredByGit(top, [top]).size === 0;
  const isInToolFolder = (path: string): boolean =>
    relative(dirname(dirname(top)), path)
      .split(/[\\/]/)
      .some((name) => TOOL_FOLDER.test(name));
  for (let level = [top]; level.length > 0; ) {
    const folders = level.flatMap((folder) => {
      const items = itemsIn(folder, context);
      const holds = (name: string): boolean => items.some((item) => item.name === name);
      const isRepository = holds('.git') || holds(CONFIG_FILE) || folder === context.factory.config.root;
      if (holds('SKILL.md') && folder !== context.factory.config.root) files.push(join(folder, 'SKILL.md'));
      else if (folder === top || !isRepository)
        return items.flatMap((item) => {
          const path = join(folder, item.name);
          if (isClutter(item.name)) return [];
          const isLinkedFolder = item.isSymbolicLink() && existsSync(path) && statSync(path).isDirectory();
          if (!item.isDirectory() && !isLinkedFolder) files.push(path);
          else if (isLinkedFolder) return isInToolFolder(path) && !loops(path, top) ? [path] : [];
          else if (item.name.startsWith('.')) return TOOL_FOLDER.test(item.name) ? [path] : [];
          else if (!/[\\/]\.claude[\\/](worktrees|skills[\\/]synced)$/.test(path) && !isFactorys(path, context))
            return [path];
          return [];
        });
      return [];
    });
    // Tools read their own folders whether or not git ignores them.
    const ignored = ignoredByGit(top, hasGit ? folders.filter((path) => !isInToolFolder(path)) : []);
    level = folders.filter((path) => !ignored.has(path));
  }
  return files;
}

function loops(link: string, top: string): boolean {
  const target = realPath(link);
  for (let above = dirname(link); isInside(top, above) && above !== dirname(above); above = dirname(above))
    if (isInside(target, realPath(above))) return true;
  return false;
}

function itemsIn(folder: string, { findings }: ImportContext): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const message = `Cannot look inside this folder: ${messageOf(error)}`;
    findings.push(finding('import-skipped', message, { file: folder, severity: 'warning' }));
    return [];
  }
}
