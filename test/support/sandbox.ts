import { execFileSync, spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { runWarm } from './warm.js';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(PROJECT, 'dist/ace.cjs');
/** Every sandbox lives on 2026-03-01. */
const EPOCH = '1772366400';

const GIT_SETTINGS = [
  'user.name=ACE tests',
  'user.email=tests@example.invalid',
  'init.defaultBranch=main',
  // A throwaway repository needs no upkeep, and need not outlast a power cut.
  'maintenance.auto=false',
  'core.fsync=none',
];

/**
 * A temporary repository folder and a home beside it, removed when the test ends.
 * Paths are relative to the repository; `~/` is the sandbox's home.
 */
export function sandbox(files = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ace-test-')));
  onTestFinished(() => removeFolder(base));
  const dir = join(base, 'repo');
  const home = join(base, 'home');
  for (const folder of [dir, home]) fs.mkdirSync(folder);
  const env = { ...process.env, HOME: home, USERPROFILE: home, SOURCE_DATE_EPOCH: EPOCH };
  delete env.NODE_EXTRA_CA_CERTS;

  const path = (file = '.') => (file.startsWith('~') ? join(home, file.slice(1)) : resolve(dir, file));
  const prepared = (file) => {
    fs.mkdirSync(dirname(path(file)), { recursive: true });
    return path(file);
  };
  const box = {
    base,
    dir,
    home,
    env,
    path,
    write(contents) {
      for (const [file, content] of Object.entries(contents)) fs.writeFileSync(prepared(file), content);
    },
    append: (file, text) => fs.appendFileSync(path(file), text),
    link: (file, target) => fs.symlinkSync(target, prepared(file)),
    remove: (file) => fs.rmSync(path(file), { recursive: true }),
    read: (file) => fs.readFileSync(path(file), 'utf8'),
    bytes: (file) => fs.readFileSync(path(file)),
    exists: (file) => fs.lstatSync(path(file), { throwIfNoEntry: false }) !== undefined,
    /** Every file and link under a folder, as path to content, without `.git` and `.ace-state`. */
    tree: (folder = '.') => treeOf(path(folder)),

    /**
     * Runs the bundled CLI. `output` is stderr, then stdout.
     * It gets a process of its own with `fresh`, or if the run needs one: for `input`, or for NODE_OPTIONS.
     */
    ace(args, { cwd = '.', env: extra = {}, input = '', fresh = false } = {}) {
      const options = { cwd: path(cwd), env: { ...env, ...extra }, input, encoding: 'utf8', maxBuffer: 1 << 28 };
      const { status, stdout, stderr } =
        fresh || input.length > 0 || extra.NODE_OPTIONS
          ? spawnSync(process.execPath, [CLI, ...words(args)], options)
          : runWarm(words(args), options);
      return { status, stdout, stderr, output: stderr + stdout };
    },
    /** Runs the CLI with `--json`, and adds `status` and the findings' `codes` to its report. */
    json(args, options) {
      const { status, stdout, stderr } = box.ace([...words(args), '--json'], options);
      if (!stdout) throw new Error(`No JSON; exit ${status}: ${stderr}`);
      const report = JSON.parse(stdout);
      return { ...report, status, codes: report.findings.map(({ code }) => code) };
    },
    /** Starts the CLI in a process of its own, without blocking. `done` resolves when it exits. */
    start(args, { cwd = '.', env: extra = {} } = {}) {
      const child = spawn(process.execPath, [CLI, ...words(args)], { cwd: path(cwd), env: { ...env, ...extra } });
      onTestFinished(() => void child.kill('SIGKILL'));
      const seen = { stdout: '', stderr: '' };
      for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (seen[name] += chunk));
      const done = new Promise((settle) => child.on('close', (status, signal) => settle({ status, signal, ...seen })));
      return { child, seen, done };
    },
    git(args, cwd = '.') {
      const all = [...GIT_SETTINGS.flatMap((setting) => ['-c', setting]), ...words(args)];
      return execFileSync('git', all, { cwd: path(cwd), env, encoding: 'utf8', stdio: 'pipe' });
    },
    commit(cwd = '.') {
      box.git('add -A', cwd);
      box.git('commit -q --allow-empty -m change', cwd);
    },
  };
  box.write(files);
  return box;
}

/** Node 20's `rmSync` throws and catches an error for each folder, and took a twentieth of the tests' time. */
export function removeFolder(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true }))
    (entry.isDirectory() ? removeFolder : fs.unlinkSync)(join(folder, entry.name));
  fs.rmdirSync(folder);
}

function words(args) {
  return Array.isArray(args) ? args : args.split(' ');
}

function treeOf(root, folder = root, tree = {}) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = join(folder, entry.name);
    if (entry.name === '.git' || entry.name === '.ace-state') continue;
    if (entry.isDirectory()) treeOf(root, file, tree);
    else
      tree[relative(root, file).replaceAll(sep, '/')] = entry.isSymbolicLink()
        ? `-> ${fs.readlinkSync(file)}`
        : fs.readFileSync(file, 'latin1');
  }
  return tree;
}

/** A SKILL.md, or any other file with a name and a description. */
export function skill(name, description = `Use for ${name}.`, body = `Steps for ${name}.\n`) {
  return `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;
}
