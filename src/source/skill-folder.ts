import { closeSync, fstatSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { finding as coreFinding } from '../core/codes.js';
import type { Finding } from '../core/findings.js';
import { isClutter, isInside, isSafeRelative, lstat, realPath } from '../core/paths.js';
import { count, messageOf } from '../core/text.js';
import { finding } from './codes.js';
import type { Resource } from './part.js';

const MAX_SKILL_BYTES = 200_000_000;
const MAX_SKILL_FILES = 10_000;
const SECRETS_FILE = /^\.env(?!\.(example|sample|template|dist)$)(\..+)?$/i;

/** Every file of a skill but its SKILL.md, with links inside the skill read as what they point to. */
export function readResources(skillFolder: string, findings: Finding[]): Resource[] {
  const resources: Resource[] = [];
  let bytes = 0;
  let visited = 0;
  const isTooLarge = (): boolean => bytes > MAX_SKILL_BYTES || visited > MAX_SKILL_FILES;

  const read = (file: string, path: string): void => {
    const descriptor = openSync(file, 'r');
    try {
      const { size, mode } = fstatSync(descriptor);
      bytes += size;
      if (!isTooLarge()) resources.push({ path, content: readFileSync(descriptor), executable: (mode & 0o100) !== 0 });
    } finally {
      closeSync(descriptor);
    }
  };
  /** `through` holds the folders of the links followed so far. */
  const walk = (folder: string, prefix: string, through: string[]): void => {
    for (const item of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const [file, path] = [folder + sep + item.name, prefix + item.name];
      if (isClutter(item.name) || /\.local\.(md|ya?ml)$/i.test(item.name) || isTooLarge()) continue;
      if (SECRETS_FILE.test(item.name)) {
        const hint = 'Keep it outside parts/. A template named .env.example is copied.';
        findings.push(finding('file-skipped', 'Such a file holds secrets, so it is left out.', { file, hint }));
        continue;
      }
      visited++;
      try {
        const route = item.isSymbolicLink() ? [...through, realPath(folder)] : through;
        const found = item.isSymbolicLink() ? follow(skillFolder, file, route, findings) : item;
        if (!isSafeRelative(path))
          findings.push(
            finding('skill-invalid', 'This name is not a valid path on every system.', { file, hint: 'Rename it.' }),
          );
        else if (found?.isDirectory()) walk(file, `${path}/`, route);
        else if (found?.isFile() && path !== 'SKILL.md') read(file, path);
      } catch (error) {
        findings.push(coreFinding('file-system', `Cannot read this: ${messageOf(error)}`, { file }));
      }
    }
  };

  walk(skillFolder, '', []);
  if (isTooLarge()) {
    const message = `ACE takes a skill of up to ${count(MAX_SKILL_BYTES, 'byte')} in ${count(MAX_SKILL_FILES, 'file')}.`;
    findings.push(
      coreFinding('file-too-large', message, { file: skillFolder, hint: 'Move the bulk out of the skill.' }),
    );
  }
  return resources;
}

function follow(skillFolder: string, link: string, route: string[], findings: Finding[]): ReturnType<typeof lstat> {
  const target = realPath(link);
  if (lstat(target)?.isSymbolicLink() !== false) {
    findings.push(
      finding('file-skipped', 'This link leads nowhere, so it is left out.', {
        file: link,
        hint: 'Mend or remove the link.',
      }),
    );
    return undefined;
  }
  const problem = route.some((folder) => isInside(target, folder))
    ? 'This link points to a folder above itself, so a copy would never end.'
    : !isInside(realPath(skillFolder), target) && `This link leaves the skill, for ${target}.`;
  if (!problem) return statSync(link);
  findings.push(finding('skill-link', problem, { file: link }));
  return undefined;
}
