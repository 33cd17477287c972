import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PROJECT, sandbox, skill } from '../support/sandbox.js';

const ZIP = 'dist-context/claude-ai/skills/my-tool.zip';
const IMAGE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0, 0xff, 0xfe]);
const hasUnzip = spawnSync('unzip', ['-v']).status === 0;

function factory() {
  const box = sandbox({
    'parts/skills/My_Tool/SKILL.md':
      '---\nname: My Tool\ndescription: Any.\nversion: 1.10\nargument-hint: "[x]"\nallowed-tools: [Read, Grep]\nmetadata: {level: 2}\ncanary: {question: Which bird?, answer: puffin}\n---\nBody.\n',
    'parts/skills/My_Tool/assets/logo.png': IMAGE,
    'parts/skills/My_Tool/run.sh': '#!/bin/sh\r\n',
    'parts/skills/My_Tool/evals/case.json': '{}',
  });
  chmodSync(box.path('parts/skills/My_Tool/run.sh'), 0o755);
  return box;
}

test.skipIf(!hasUnzip)('a zip unpacks to a valid skill with the same bytes and modes', () => {
  const box = factory();
  expect(box.json('build').codes).toEqual([]);
  execFileSync('unzip', ['-q', box.path(ZIP), '-d', box.path('../out')]);
  execFileSync(process.execPath, [
    join(PROJECT, 'node_modules/.bin/skills-ref'),
    'validate',
    box.path('../out/my-tool'),
  ]);
  expect(Object.keys(box.tree('../out')).sort()).toEqual([
    'my-tool/SKILL.md',
    'my-tool/assets/logo.png',
    'my-tool/run.sh',
  ]);
  expect(box.bytes('../out/my-tool/assets/logo.png')).toEqual(IMAGE);
  expect(box.read('../out/my-tool/run.sh')).toBe('#!/bin/sh\r\n');
  for (const folder of ['../out/my-tool', 'dist-context/claude-code/.claude/skills/My_Tool'])
    expect(statSync(box.path(`${folder}/run.sh`)).mode & 0o777).toBe(0o755);

  const [, header, body] = box.read('../out/my-tool/SKILL.md').split('---\n');
  expect(parse(header)).toEqual({
    name: 'my-tool',
    description: 'Any.',
    'allowed-tools': 'Read Grep',
    metadata: { level: '2' },
  });
  expect(body).toMatch(/^Body\.\n\n.*Which bird\?.*puffin.*\n\nContext version: 2026-03-01-v1\n$/);
  expect(parse(box.read('dist-context/claude-code/.claude/skills/My_Tool/SKILL.md').split('---\n')[1])).toMatchObject({
    version: '1.10',
    'argument-hint': '[x]',
    'allowed-tools': ['Read', 'Grep'],
  });
});

test('a zip is the same in every time zone', () => {
  const zips = ['Pacific/Kiritimati', 'America/Los_Angeles'].map((TZ) => {
    const box = factory();
    box.ace('build', { env: { TZ } });
    return box.bytes(ZIP);
  });
  expect(zips[0]).toEqual(zips[1]);
});

const manyFiles = (count) =>
  Object.fromEntries(Array.from({ length: count - 1 }, (_, index) => [`f${index}.txt`, 'x']));
test.each([
  ['a reserved name', 'claude-notes', 'Any.', {}, 'upload-refused'],
  ['a tag in the description', 's', 'Use for <div> tags.', {}, 'upload-refused'],
  ['1,025 characters', 's', 'x'.repeat(1025), {}, 'limit-exceeded'],
  ['a second SKILL.md', 's', 'Any.', { 'inner/SKILL.md': 'x' }, 'upload-refused'],
  ['201 files', 's', 'Any.', manyFiles(201), 'limit-exceeded'],
])('%s is an error until the skill is excluded', (_, name, description, resources, code) => {
  const file = `parts/skills/${name}/SKILL.md`;
  const box = sandbox({
    [file]: skill(name, description),
    ...Object.fromEntries(Object.entries(resources).map(([path, text]) => [`parts/skills/${name}/${path}`, text])),
  });
  expect(box.json('build').findings).toMatchObject([
    { code, severity: 'error', file: box.path(file), hint: expect.stringContaining('exclude: [claude-ai]') },
  ]);
  box.write({ [file]: skill(name, `${description}\nexclude: claude-ai`) });
  expect(box.json('build').codes).toEqual([]);
});

test('a skill right at the limits passes, and `overrides` mends a name for one surface', () => {
  const box = sandbox({
    'parts/skills/claude-notes/SKILL.md': skill(
      'claude-notes',
      `${'x'.repeat(1024)}\noverrides: {claude-ai: {name: notes}}`,
    ),
    ...Object.fromEntries(Object.keys(manyFiles(200)).map((path) => [`parts/skills/claude-notes/${path}`, 'x'])),
  });
  expect(box.json('build').codes).toEqual([]);
  expect(box.read('dist-context/claude-ai/skills/notes/SKILL.md')).toContain('name: notes\n');
  expect(box.read('dist-context/claude-code/.claude/skills/claude-notes/SKILL.md')).toContain('name: claude-notes\n');
});

test('an authoritative description is dated by its stamp, on Claude.ai only', () => {
  const box = sandbox({
    'parts/setup.md':
      '---\ndescription: My machines\nwhen: asked about my setup\nauthoritative: true\n---\nTwo laptops.\n',
  });
  box.ace('build');
  expect(box.read('dist-context/claude-ai/skills/setup/SKILL.md')).toMatch(
    /description: AUTHORITATIVE as of 2026-03-01\. My machines\..*BEFORE/,
  );
  expect(box.read('dist-context/claude-code/.claude/skills/setup/SKILL.md')).not.toContain('AUTHORITATIVE');
  expect(box.ace('check', { env: { SOURCE_DATE_EPOCH: '1900000000' } }).status).toBe(0);
});
