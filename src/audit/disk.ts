// The clients skip what they cannot read, so nothing here throws.

import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { follow } from '../core/paths.js';

export interface Child {
  name: string;
  path: string;
  /** What the entry leads to, if it is a link. */
  type: 'file' | 'folder' | 'dangling' | 'other';
  isLink: boolean;
}

export function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return follow(path)?.isFile() ?? false;
}

export function resolved(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** A regular file's text, so that a pipe or a device cannot stall the audit. */
export function readQuietly(path: string): string | undefined {
  return isFile(path) ? attempt(() => readFileSync(path, 'utf8')) : undefined;
}

export function children(folder: string): Child[] {
  const found = follow(folder)?.isDirectory() ? attempt(() => readdirSync(folder, { withFileTypes: true })) : [];
  return (found ?? []).map((entry) => {
    const path = folder.endsWith(sep) ? folder + entry.name : folder + sep + entry.name;
    const isLink = entry.isSymbolicLink();
    return { name: entry.name, path, isLink, type: typeOf(isLink ? follow(path) : entry) };
  });
}

function typeOf(target: Dirent | Stats | undefined): Child['type'] {
  if (!target) return 'dangling';
  return target.isFile() ? 'file' : target.isDirectory() ? 'folder' : 'other';
}

/** Everything but folders under a folder. Follows links, and enters each real folder once. */
export function descendants(
  folder: string,
  enters: (child: Child, depth: number) => boolean = () => true,
  depth = 1,
  visited = new Set<string>(),
): Child[] {
  const real = resolved(folder);
  if (visited.has(real)) return [];
  visited.add(real);
  return children(folder).flatMap((child) => {
    if (child.type !== 'folder') return [child];
    return enters(child, depth) ? descendants(child.path, enters, depth + 1, visited) : [];
  });
}
