import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Finding } from '../core/findings.js';
import { realPath } from '../core/paths.js';
import { finding } from './codes.js';

const TIMEOUT_MS = 300_000;
/** A git hook sets these for its own repository. */
const OF_ANOTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX)$/;

export function isGitUrl(source: string): boolean {
  return /^(https?|ssh|git|file):\/\/[^-]|^\w[\w.-]*@\w[\w.-]*:/.test(source);
}

/** For what is stored or printed. An SSH user name is no secret, and is needed. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/g, '$1').replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, '$1@');
}

/** Checks one commit out into a temporary folder, lets `read` see it, and removes the folder. */
export function withClone<Result>(
  url: string,
  ref: string | undefined,
  findings: Finding[],
  read: (folder: string, commit: string) => Result,
): Result | undefined {
  const fail = (reason: string): undefined => {
    const hint = 'Check the URL and your access to it. `--ref` takes a branch, a tag or a whole commit hash.';
    findings.push(finding('source-unreadable', withoutCredentials(`Cannot fetch ${url}: ${reason}`), { hint }));
    return undefined;
  };
  if (ref !== undefined && !/^\w[\w./@+-]*$/.test(ref)) return fail(`"${ref}" is not the name of a ref.`);

  const folder = realPath(mkdtempSync(join(tmpdir(), 'ace-clone-')));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name)));
  if (!process.stdin.isTTY) env.GIT_TERMINAL_PROMPT = '0';
  const settings = [`core.hooksPath=${devNull}`, 'core.autocrlf=false', 'core.fsmonitor=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  const steps = [
    ['init', '--quiet', '--template='],
    ['fetch', '--quiet', '--depth=1', '--no-tags', '--', url, ref ?? 'HEAD'],
    ['checkout', '--quiet', '--detach', 'FETCH_HEAD'],
    ['rev-parse', 'HEAD'],
  ];
  try {
    let printed = '';
    for (const step of steps) {
      const run = spawnSync('git', [...settings, ...step], { cwd: folder, env, encoding: 'utf8', timeout: TIMEOUT_MS });
      if (run.status !== 0) return fail(run.error?.message ?? run.stderr.trim().split('\n')[0] ?? '');
      printed = run.stdout.trim();
    }
    return read(folder, printed);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
