import { join } from 'node:path';
import type { Finding } from '../core/findings.js';
import { lstat } from '../core/paths.js';
import { readText } from '../core/text.js';
import { finding } from './codes.js';

export const KINDS = ['skill', 'agent', 'mcp'] as const;
export type Kind = (typeof KINDS)[number];

/** Each kind's folder in a library, which also names its manifest. */
export const FOLDERS: Record<Kind, string> = { skill: 'skills', agent: 'agents', mcp: 'mcp' };

export interface Listed {
  kind: Kind;
  name: string;
  file: string;
  line: number;
  /** From a personal `*.local.manifest`. */
  local: boolean;
}

/** `folder` is a repository's `.claude`, or Claude Code's own configuration folder. */
export function manifestPath(folder: string, kind: Kind, local: boolean): string {
  return join(folder, `${FOLDERS[kind]}${local ? '.local' : ''}.manifest`);
}

/** The name on a manifest's line, or an empty string. */
export function nameOn(line: string): string {
  return line.replace(/#.*/s, '').trim();
}

/** True for a name that is one visible folder entry on every system, and one line of a manifest. */
export function isPlainName(name: string): boolean {
  return /^[^\s.~][^\p{Cc}]{0,199}$/u.test(name) && !/[/\\:#*?"<>|]|[\s.]$/.test(name);
}

/** Every name in a folder's manifests, once. A name in both twins counts as committed. */
export function readManifests(folder: string, findings: Finding[]): Listed[] {
  const listed = new Map<string, Listed>();
  for (const kind of KINDS)
    for (const local of [false, true]) {
      const file = manifestPath(folder, kind, local);
      const lines = lstat(file) ? (readText(file, findings)?.split('\n') ?? []) : [];
      for (const [index, name] of lines.map(nameOn).entries()) {
        if (name === '' || listed.has(`${kind}/${name}`)) continue;
        const line = index + 1;
        if (isPlainName(name)) listed.set(`${kind}/${name}`, { kind, name, file, line, local });
        else findings.push(finding('manifest-name', `"${name}" is a path or a pattern, not a name.`, { file, line }));
      }
    }
  return [...listed.values()];
}
