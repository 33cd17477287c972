import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, test } from 'vitest';
import { PROJECT, sandbox } from '../support/sandbox.js';

const INSTALLED = 'node_modules/ace-context-factory';

/** A user's empty project, and beside it the working tree as a git repository of its own. */
function newUser() {
  const box = sandbox({ 'package.json': '{"private": true, "type": "module"}' });
  const source = box.path('../source');
  const files = box.git('ls-files --cached --others --exclude-standard -z', PROJECT).split('\0');
  for (const file of files)
    if (file && existsSync(join(PROJECT, file))) cpSync(join(PROJECT, file), join(source, file));
  box.git('init -q', source);
  box.commit(source);
  const env = { ...box.env, ...inject('npmSettings') };
  const run = (program, args, cwd = box.dir) =>
    execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  return { box, source, run };
}

function expectMainJob({ box, run }) {
  for (const command of ['init', 'build', 'check', 'audit'])
    run(box.path('node_modules/.bin/ace'), [command, '--strict']);
  expect(box.read('CLAUDE.md')).toContain('# Overview');
  expect(box.exists('dist-context/claude-ai/skills/releasing.zip')).toBe(true);
}

test("the README's command leaves a fresh clone clean, and its packed package works", () => {
  const user = newUser();
  const { box, source, run } = user;
  run('npm', ['ci'], source);
  run('npm', ['run', 'build:context'], source);
  expect(box.git('status --porcelain', source)).toBe('');

  const tarball = join(source, run('npm', ['pack', '--silent'], source).trim().split('\n').at(-1));
  run(join(PROJECT, 'node_modules/.bin/publint'), ['run', tarball, '--strict']);
  run('npm', ['install', '--save-dev', tarball]);
  expectMainJob(user);
  const files = readdirSync(box.path('node_modules'), { recursive: true });
  expect(files.reduce((sum, file) => sum + statSync(box.path(`node_modules/${file}`)).size, 0)).toBeLessThan(
    20_000_000,
  );
  expect(box.read(`${INSTALLED}/dist/THIRD-PARTY-NOTICES.txt`)).toMatch(/^handlebars \d/m);

  box.write({
    'use.ts': `import { audit, build, check, explain, type Finding, FindingError } from 'ace-context-factory';
      const findings: Finding[] = (await check()).findings;
      const missing = await build({ cwd: '../home' }).catch((error) => error instanceof FindingError && error.finding.code);
      const loads = (await audit({})).items.some(({ load }) => load === 'eager');
      console.log(JSON.stringify([findings, (await build()).applied, (await explain({ part: 'tests' })).kind, missing, loads]));`,
  });
  run(join(PROJECT, 'node_modules/.bin/tsc'), ['use.ts', '--strict', '--module', 'nodenext', '--target', 'es2022']);
  expect(JSON.parse(run(process.execPath, ['use.js']))).toEqual([[], true, 'text', 'no-factory', true]);
});

test('installed from a git URL, it runs the main job', () => {
  const user = newUser();
  user.run('npm', ['install', '--save-dev', `git+${pathToFileURL(user.source)}`]);
  expectMainJob(user);
});
