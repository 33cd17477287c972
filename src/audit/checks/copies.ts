import { dirname, join } from 'node:path';
import { count, someOf } from '../../core/text.js';
import { children, readQuietly, resolved } from '../disk.js';
import type { Identity, Scan } from '../scan.js';

const TOOL_FOLDERS = ['.claude', '.agents', '.codex', '.cursor', '.gemini', '.github', '.copilot', '.windsurf'];

/** Skills that were copied into several tools' folders, and those that lie only where this tool never looks. */
export function checkCopies(scan: Scan): void {
  const known = scan.entries.filter(({ kind }) => kind === 'skill');
  const paths = new Set(known.map(({ path }) => path));
  const texts = new Map(known.map(({ path, source }) => [path, source]));
  const byName = new Map<string, Identity[]>();
  for (const base of new Set([...scan.chain, scan.home]))
    for (const tool of TOOL_FOLDERS)
      for (const { name, path, type } of children(join(base, tool, 'skills'))) {
        if (type !== 'folder') continue;
        const skill: Identity = {
          kind: 'skill',
          name,
          path: join(path, 'SKILL.md'),
          layer: base === scan.home ? 'global' : 'project',
        };
        if (!byName.get(name)?.push(skill)) byName.set(name, [skill]);
      }

  const copied = new Map<string, string[]>();
  const unseen = new Map<string, string[]>();
  const note = (groups: Map<string, string[]>, key: string, name: string): void => {
    groups.set(key, [...(groups.get(key) ?? []), name]);
  };
  let reachable: Set<string> | undefined;
  for (const [name, skills] of byName) {
    if (skills.length === 1 && paths.has(skills[0]?.path ?? '')) continue;
    reachable ??= new Set([...paths].map(resolved));
    const byText = new Map<string, Identity[]>();
    for (const skill of skills) {
      const text = texts.get(skill.path) ?? readQuietly(skill.path)?.replaceAll('\r\n', '\n');
      if (text !== undefined) byText.set(text, [...(byText.get(text) ?? []), skill]);
    }
    for (const same of byText.values()) {
      const files = new Set(same.map(({ path }) => resolved(path)));
      if (files.size > 1) note(copied, same.map(({ path }) => scan.show(folderOf(path))).join(', '), name);
      const [first] = same;
      if (!first || [...files].some((file) => reachable?.has(file))) continue;
      scan.skip(first, "It lies only in another tool's folder.");
      if (!known.some((entry) => entry.name === name)) note(unseen, folderOf(first.path), name);
    }
  }
  for (const [folders, names] of copied) {
    const subject = `${count(names.length, 'skill')} (${someOf(names)}) ${names.length > 1 ? 'are' : 'is'}`;
    scan.report('skill-copies', `${subject} copied into each of ${folders}.`);
  }
  for (const [file, names] of unseen) {
    const hint = 'If this tool needs them, link them into a skills folder that it reads.';
    const message = `This tool does not look here, so it misses ${someOf(names)}.`;
    scan.report('skill-misplaced', message, { file, hint, severity: 'info' });
  }
}

function folderOf(skillFile: string): string {
  return dirname(dirname(skillFile));
}
