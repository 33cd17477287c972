import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { compareNatural } from '../core/names.js';
import { findGitRoot } from '../core/paths.js';
import { children } from './disk.js';

const FILES = ['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'AGENTS.override.md'];
const FOLDERS = ['.claude', '.agents', '.codex', '.cursor'];
const MAX_WALKED_FOLDERS = 5000;

export interface Search {
  folders: string[];
  /** Set when a walk outside git gave up after this many folders. */
  stoppedAfter?: number;
}

/** The folders below the launch directory that hold any tool's context. */
export async function searchNested(cwd: string): Promise<Search> {
  const listed = findGitRoot(cwd) && (await askGit(cwd));
  const { folders, stoppedAfter }: Search = listed ? { folders: listed } : walk(cwd);
  return { folders: [...new Set(folders)].filter((folder) => folder !== cwd).sort(compareNatural), stoppedAfter };
}

function askGit(cwd: string): Promise<string[] | undefined> {
  const names = [...FILES, ...FOLDERS];
  const args = [
    // A repository's own configuration can name a file monitor, which git would run.
    ...['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    // Ignored folders are not searched, but personal files and skill links load although git ignores them.
    ...[...names, '**/.claude/*', '**/.claude/skills/*'].map((name) => `--exclude=!${name}`),
    // Loose but quick patterns keep the answer smaller than a pipe's buffer.
    ...['--', '*CLAUDE*', '*AGENTS*', '*/.[ac]*'],
  ];
  const holder = new RegExp(`/(?:${names.join('|').replaceAll('.', '\\.')})[/\\0]`, 'g');
  return new Promise((settle) => {
    execFile('git', args, { cwd, maxBuffer: 1 << 28 }, (error, listed) => {
      if (error) return settle(undefined);
      const folders = [...listed.matchAll(holder)].map(({ index }) =>
        listed.slice(listed.lastIndexOf('\0', index) + 1, index),
      );
      const isInsideToolFolder = (folder: string): boolean => folder.split('/').some((name) => FOLDERS.includes(name));
      settle(folders.filter((folder) => !isInsideToolFolder(folder)).map((folder) => join(cwd, folder)));
    });
  });
}

function walk(cwd: string): Search {
  const queue = [cwd];
  const folders: string[] = [];
  for (const [index, folder] of queue.entries()) {
    if (index === MAX_WALKED_FOLDERS) return { folders, stoppedAfter: index };
    for (const { name, path, type, isLink } of children(folder)) {
      if (FILES.includes(name) || FOLDERS.includes(name)) folders.push(folder);
      else if (type === 'folder' && !isLink && !name.startsWith('.') && name !== 'node_modules') queue.push(path);
    }
  }
  return { folders };
}
