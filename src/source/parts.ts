import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Finding, Progress } from '../core/findings.js';
import { compareNatural } from '../core/names.js';
import { findGitRoot, isClutter, isInside, isSafeRelative, realPath } from '../core/paths.js';
import { readText } from '../core/text.js';
import { finding } from './codes.js';
import { type Part, type PartKind, parsePart } from './part.js';
import { readResources } from './skill-folder.js';

const KIND_FOLDERS = new Map<string, PartKind>([
  ['skills', 'skill'],
  ['agents', 'agent'],
  ['commands', 'command'],
  ['mcp', 'mcp'],
]);
const LOOKS_LIKE_A_PART = /\.(markdown|mdc|mdx|txt|ya?ml|json|md|zip|skill)$/i;

interface Found {
  id: string;
  kind: PartKind;
  file: string;
}

/** Every part under `parts/`, in output order. */
export function loadParts(partsDir: string, findings: Finding[], progress?: Progress): Part[] {
  const found = [...discover(partsDir, '', [], findings)];
  const seen = new Map<string, string>();
  const parts = found.flatMap(({ id, kind, file }, index) => {
    progress?.('Reading parts', index, found.length);
    const twin = seen.get(id);
    seen.set(id, file);
    if (twin) findings.push(finding('duplicate-part', `This has the same id, ${id}, as ${twin}.`, { file }));
    const text = readText(file, findings);
    const resources = kind === 'skill' ? readResources(file.slice(0, -'/SKILL.md'.length), findings) : [];
    if (text?.trim() === '' && kind === 'skill')
      findings.push(
        finding('file-skipped', 'This is empty, so the skill is left out.', {
          file,
          hint: 'Write it, or remove the folder.',
        }),
      );
    const part = text?.trim() ? parsePart(id, kind, file, text, findings) : undefined;
    return part ? [{ ...part, resources }] : [];
  });
  return parts.sort(byPosition);
}

export function byPosition(a: Part, b: Part): number {
  return (a.settings.order ?? 0) - (b.settings.order ?? 0) || compareNatural(a.id, b.id);
}

/** `through` holds the folders of the links followed so far. */
function* discover(folder: string, prefix: string, through: string[], findings: Finding[]): Generator<Found> {
  const kind = KIND_FOLDERS.get(prefix.split('/')[0] ?? '') ?? 'text';
  const extension = kind === 'mcp' ? /\.ya?ml$/i : /\.md$/i;
  for (const item of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (item.name.startsWith('.') || isClutter(item.name)) continue;
    const [file, path] = [folder + sep + item.name, prefix + item.name];
    const skip = (message: string, hint?: string): void =>
      void findings.push(finding('file-skipped', message, { file, hint }));
    const route = item.isSymbolicLink() ? [...through, realPath(folder)] : through;
    const target = item.isSymbolicLink() ? existsSync(file) && statSync(file) : item;

    if (target && item.isSymbolicLink()) checkLinkStaysIn(findGitRoot(folder), file, findings);
    if (!target) skip('This link leads nowhere, so it is left out.', 'Mend or remove the link.');
    else if (!isSafeRelative(path) || path.includes('\n'))
      skip('This name is not a valid path on every system, so it is left out.', 'Rename it.');
    else if (item.isSymbolicLink() && route.some((above) => isInside(realPath(file), above)))
      skip('This link points to a folder above itself, so it is left out.', 'Remove the link.');
    else if (target.isDirectory()) {
      const names = kind === 'skill' ? readdirSync(file) : [];
      const misspelt = names.find((name) => name.toLowerCase() === 'skill.md');
      if (names.includes('SKILL.md')) yield { id: path, kind, file: join(file, 'SKILL.md') };
      else if (misspelt)
        findings.push(
          finding('skill-invalid', 'Tools find a skill only by the exact name SKILL.md.', {
            file: join(file, misspelt),
            hint: 'Rename it.',
          }),
        );
      else yield* discover(file, `${path}/`, route, findings);
    } else if (kind !== 'skill' && extension.test(item.name)) yield { id: path.replace(extension, ''), kind, file };
    else if (LOOKS_LIKE_A_PART.test(item.name) && !/^(readme|licen[cs]e)\b/i.test(item.name))
      skip(
        kind === 'skill'
          ? 'This is in no folder with a SKILL.md, so it is left out.'
          : `Only ${kind === 'mcp' ? '.yaml' : '.md'} files are parts here, so it is left out.`,
      );
  }
}

function checkLinkStaysIn(repository: string | undefined, file: string, findings: Finding[]): void {
  if (!repository || /\.local\.\w+$/i.test(file) || isInside(realPath(repository), realPath(file))) return;
  findings.push(
    finding('part-outside', `This link copies ${realPath(file)}, from outside the repository, into the outputs.`, {
      file,
    }),
  );
}
