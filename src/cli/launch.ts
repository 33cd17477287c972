#!/usr/bin/env node
// Runs the bundled CLI, and keeps V8's compiled code for the next start: compiling is a third of a small build.
import { lstatSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Filled in by the bundler. Compiled code is used only for the very bundle that it came from. */
declare const BUNDLE_HASH: string;

const user = process.getuid?.();
const folder = join(tmpdir(), `ace-code-cache-${user ?? 'user'}`);
const command = process.argv
  .slice(2)
  .find((word, index, words) => /^[a-z]{3,9}$/.test(word) && words[index - 1] !== '-C');
const cacheFile = join(folder, `${command ?? 'help'}-${process.version}-${__dirname.replace(/\W+/g, '-').slice(-120)}`);

/** Whoever can write there decides what runs. */
function isPrivate(): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && (user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0));
}

/** The cache is only a short cut, so any failure means going without it. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const stored = attempt(() => (isPrivate() ? readFileSync(cacheFile) : undefined));
const isWhole = stored?.subarray(-BUNDLE_HASH.length).toString() === BUNDLE_HASH;
const cachedData = isWhole ? stored?.subarray(0, -BUNDLE_HASH.length) : undefined;
const filename = join(__dirname, 'cli.cjs');
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

if (!cachedData || script.cachedDataRejected) {
  process.once('exit', () =>
    attempt(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (process.exitCode || !isPrivate()) return;
      writeFileSync(
        `${cacheFile}.${process.pid}`,
        Buffer.concat([script.createCachedData(), Buffer.from(BUNDLE_HASH)]),
        { flush: true },
      );
      renameSync(`${cacheFile}.${process.pid}`, cacheFile);
    }),
  );
}
const cli = { exports: {} as typeof import('./main.js') };
script.runInThisContext()(cli, require, filename);
void cli.exports.main(process.argv);
