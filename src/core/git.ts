/** Runs git and returns what it printed, or undefined if it failed or is not installed. */
export function git(cwd: string, args: string[], input?: string): Buffer | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  // A repository's own configuration can name a file monitor, which git would run.
  const result = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], { cwd, input, maxBuffer: 1 << 28 });
  return result.status === 0 ? result.stdout : undefined;
}

/** The paths that a git command lists under `-z`. */
export function gitPaths(cwd: string, args: string[], input?: string): string[] {
  return git(cwd, args, input)?.toString().split('\0').filter(Boolean) ?? [];
}

/** Those of `files` that git ignores, spelled as given. A tracked file is never ignored. */
export function ignoredByGit(cwd: string, files: readonly string[]): Set<string> {
  return new Set(files.length > 0 ? gitPaths(cwd, ['check-ignore', '--stdin', '-z'], files.join('\0')) : []);
}
