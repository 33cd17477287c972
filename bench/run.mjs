// Times whole processes. usage: node bench/run.mjs [CASE...], where a case is a file of bench/cases.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cli = fileURLToPath(new URL('../dist/ace.cjs', import.meta.url));
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'ace-bench-')));
const home = join(scratch, 'home');
mkdirSync(home);
const baseEnv = { PATH: process.env.PATH, HOME: home, TMPDIR: scratch, ACE_CLAUDE_MANAGED_DIR: join(home, 'managed') };

function node(args, cwd, env = {}) {
  const result = spawnSync(process.execPath, args, {
    cwd,
    env: { ...baseEnv, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (result.status !== 0) throw new Error(`${args.join(' ')} exited ${result.status}: ${result.stderr.slice(-2000)}`);
  return result.stdout;
}

/** The median seconds of each job. They take turns, so that a slow moment hits them alike; round 0 only warms up. */
function inTurn(jobs, runs) {
  const samples = jobs.map(() => []);
  for (let round = 0; round <= runs; round++) {
    for (const [index, { before, run, after }] of jobs.entries()) {
      before?.();
      const start = performance.now();
      run();
      if (round > 0) samples[index].push((performance.now() - start) / 1000);
      after?.();
    }
  }
  return samples.map((seconds) => seconds.sort((a, b) => a - b)[Math.floor(runs / 2)]);
}

const time = (run, { before, runs = 11 } = {}) => inTurn([{ before, run }], runs)[0];
const bare = { run: () => node(['-e', ''], scratch) };
const tools = {
  cli,
  node,
  inTurn,
  time,
  ace: (args, cwd, env) => node([cli, ...(Array.isArray(args) ? args : args.split(' '))], cwd, env),
  againstBareNode(name, job, limit) {
    const [seconds, base] = inTurn([job, bare], 31);
    return { name, seconds, ratio: seconds / base, limit, of: `bare Node (${base.toFixed(3)} s)` };
  },
};

const all = readdirSync(new URL('cases', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));
console.log(
  `Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}; bare Node starts in ${time(bare.run).toFixed(3)} s\n`,
);
console.log('| Job | Seconds | Ratio | Of | Target |\n|---|---|---|---|---|');
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
    const dir = join(scratch, name);
    mkdirSync(dir);
    const { default: measure } = await import(`./cases/${name}.mjs`);
    for (const row of await measure({ dir, ...tools })) {
      const isMissed = row.ratio > row.limit;
      if (isMissed) process.exitCode = 1;
      const target = row.limit ? `${row.limit}${isMissed ? ' (missed)' : ''}` : '';
      console.log(
        `| ${row.name} | ${row.seconds?.toFixed(3) ?? ''} | ${row.ratio?.toFixed(2) ?? ''} | ${row.of ?? ''} | ${target} |`,
      );
    }
    rmSync(dir, { recursive: true });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
