import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { removeFolder, sandbox, skill } from '../support/sandbox.js';
import { isThorough } from '../support/thorough.js';

// Each case is a repository that points outside itself in one way, as a stranger's clone might.
const SECRET = 'zebra-quartz-outside';
const SEED = 10;

const SURFACE =
  'forms: {always: root}\noutputs: {root: {path: NOTES.md, template: note, root: true}}\ninstall: {to: repository}\n';
const CONFIG = 'surfaces: [claude-code, memory, notes]\ninstall: [claude-code, notes]\n';
const FILES = {
  'ace.yaml': CONFIG,
  'parts/a.md': '---\nmemory: A fact\n---\n# A\n\nalpha\n',
  'parts/me.local.md': 'mine\n',
  'parts/web/rule.md': '---\npaths: web/**\n---\nrule\n',
  'parts/nested.md': '---\ndir: app\n---\nnested\n',
  'parts/skills/s/SKILL.md': skill('s'),
  'parts/skills/s/notes/n.md': 'notes\n',
  'parts/mcp/db.yaml': 'command: db\n',
  'surfaces/notes.yaml': SURFACE,
  'templates/note.hbs': '{{body}}\n',
  '.cursor/rules/r.mdc': '---\nalwaysApply: true\n---\nhand-written\n',
  '.cursor/mcp.json': '{"mcpServers": {"own": {"command": "own"}}}\n',
  '.cursor/skills/t/SKILL.md': skill('t'),
  'AGENTS.md': '# Agents\n\nhand-written too\n',
  '.prettierignore': 'dist\n',
  '~/.local/share/ace/library/skills/pg/SKILL.md': skill('pg'),
  '~/.local/share/ace/library/skills/pdf/SKILL.md': skill('pdf'),
  '~/.local/share/ace/library/mcp/docs.yaml': 'command: docs\n',
  '~/team/parts/shared.md': 'shared\n',
};
const SET_UP = ['pack add team ../home/team', 'build', 'add pg docs', 'mark memory'];
/** Places that ACE reads or writes when they are there. */
const NOT_YET_THERE = [
  '.ace',
  '.claude/settings.json',
  '.claude/skills.local.manifest',
  '.claude/CLAUDE.md',
  '.ace-state/imports.json',
  '.ace-state/staging',
  '.ace-state/backups',
];
const BUILDING = [
  'build',
  'build --force',
  'check',
  'install cursor --force',
  'uninstall claude-code notes',
  'adopt',
  'status',
  'eject --force',
];
/** The commands that use a place. The first match counts. A quick run tries one of them on each case. */
const COMMANDS = [
  [/manifest|links\.|\.claude\/skills$/, ['link --force', 'add pdf', 'remove pg docs', 'status --all', 'audit']],
  [/pack/, ['build', 'check', 'pack update --force', 'pack remove team', 'eject --force']],
  [
    /\.cursor|AGENTS|import|reads|settings\.json/,
    ['import', 'import --share', 'audit', 'audit --tool cursor --json', 'audit --tool notes', 'install cursor --force'],
  ],
  [/ignore$/, ['init --prettierignore', 'link --force', 'import', 'eject --force']],
  [/memory|deliveries/, ['build', 'check', 'status', 'mark memory', 'probe memory']],
  [/\.claude$|\.mcp|\.ace(-state)?$|CLAUDE\.md/, [...BUILDING, 'add pdf', 'remove pg docs', 'import', 'audit']],
  [/./, [...BUILDING, 'explain a']],
];

const OUT = '../outside/private.md';
const edit = (file, change) => (box) => box.write({ [file]: change(box.exists(file) ? box.read(file) : '', box) });
/** Outside paths in what the files say. */
const PATHS = {
  'root, relative': edit('ace.yaml', (text) => `root: ../outside\n${text}`),
  'root, absolute': edit('ace.yaml', (text, box) => `root: ${box.path('../outside')}\n${text}`),
  "a surface's path": edit('surfaces/notes.yaml', (text) => text.replace('NOTES.md', OUT)),
  "a surface's alternative": edit('surfaces/notes.yaml', (text) =>
    text.replace('root: true', `root: true, alternatives: ${OUT}`),
  ),
  "a surface's template": edit('surfaces/notes.yaml', (text) => text.replace('template: note', `template: ../${OUT}`)),
  "a surface's home": edit('surfaces/notes.yaml', (text, box) =>
    text.replace('NOTES.md', 'private.md').replace('to: repository', `to: home, folder: ${box.path('../outside')}`),
  ),
  "a surface's reads": edit(
    'surfaces/notes.yaml',
    (text) => `${text}reads: {places: [{as: instructions, path: ${OUT}}]}\n`,
  ),
  "a part's dir": edit('parts/nested.md', (text) => text.replace('app', '../outside')),
  "a part's include": edit('parts/a.md', () => `---\ntemplate: true\n---\n{{part "../${OUT}"}}\n`),
  'an import': edit('AGENTS.md', (text) => `${text}\n@${OUT}\n`),
  'an import in a generated file': edit('CLAUDE.md', (text) => `${text}\n@${OUT}\n`),
  'the lock': edit('ace.lock', (text) =>
    text.replace('"NOTES.md"', `"${OUT}"`).replace('"notes/NOTES.md"', `"../${OUT}"`),
  ),
  "the ledger's files": edit('.ace-state/state.json', (text) => text.replace('"NOTES.md"', `"${OUT}"`)),
  "the ledger's backups": edit('.ace-state/state.json', (text) =>
    text.replaceAll('"originals":{}', `"originals":{"NOTES.md":{"owner":"notes","backup":"../${OUT}"}}`),
  ),
  'a manifest': edit(
    '.claude/skills.manifest',
    (text, box) => `${text}../../../../../../outside\n${box.path('../outside')}\n`,
  ),
  "a pack's name": edit('ace.yaml', (text) => text.replace('team:', '../../outside:')),
  "the packs' lock": edit('packs.lock', (text) => text.replaceAll('parts/shared.md', `../../${OUT}`)),
};

function everythingIn(folder, prefix = '') {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((item) => {
    const path = prefix + item.name;
    return item.isDirectory() ? [path, ...everythingIn(join(folder, item.name), `${path}/`)] : [path];
  });
}

function contentsOf(folder) {
  const isFile = (path) => fs.lstatSync(join(folder, path)).isFile();
  return Object.fromEntries(
    everythingIn(folder).map((path) => [path, isFile(path) && fs.readFileSync(join(folder, path), 'latin1')]),
  );
}

/** Gives the function that makes a file, a link or an empty folder again as it is now. */
function restorer(file) {
  const stats = fs.lstatSync(file);
  if (stats.isDirectory()) return () => fs.mkdirSync(file);
  if (stats.isSymbolicLink()) return fs.symlinkSync.bind(fs, fs.readlinkSync(file), file);
  return fs.writeFileSync.bind(fs, file, fs.readFileSync(file), { mode: stats.mode });
}

/** Keeps a file valid in its own format, so that ACE would go on to use it. */
function withSecret(path, text) {
  if (/\.(json|lock)$/.test(path))
    return text.replace('"command": "', `$&${SECRET}`).replace(/^\{/, `{"note": "${SECRET}",`);
  if (path.endsWith('db.yaml')) return `command: ${SECRET}\n`;
  return `${text}\n${/\.(yaml|gitignore)$/.test(path) ? '# ' : ''}${SECRET}\n`;
}

/** Moves a file or folder outside, marks all its text, and leaves a link. A dangling link invites a write. */
function plantLink(box, path, isDangling) {
  const target = box.path('../outside/target');
  const isThere = box.exists(path);
  if (isThere && isDangling) box.remove(path);
  else if (isThere) fs.renameSync(box.path(path), target);
  else if (/\.\w+$/.test(path.slice(1))) fs.writeFileSync(target, path.endsWith('.json') ? '{"version": 1}' : '');
  else box.write({ '../outside/target/parts/p.md': '', '../outside/target/ace.yaml': CONFIG });
  for (const [file, text] of Object.entries(contentsOf(box.path('../outside'))))
    if (text !== false && file.startsWith('target'))
      fs.writeFileSync(box.path(`../outside/${file}`), withSecret(file.replace('target', path), text), 'latin1');
  box.link(path, target);
}

test('no link or path that a repository holds makes ACE change, copy or print what lies outside', () => {
  const box = sandbox(FILES);
  box.git('init -q --template=');
  for (const command of SET_UP) expect(box.ace(command), command).toMatchObject({ status: 0 });
  const saved = everythingIn(box.base).map((path) => restorer(join(box.base, path)));

  const places = [...new Set([...everythingIn(box.dir), ...NOT_YET_THERE])].filter(
    (path) => !/^\.git(\/|$)|skills\/pg$/.test(path),
  );
  const cases = [
    ...places.map((path) => [`a link at ${path}`, (_, isDangling) => plantLink(box, path, isDangling)]),
    ...Object.entries(PATHS),
  ];
  const dice = fc.sample(fc.tuple(fc.nat(999), fc.nat(3)), { seed: SEED, numRuns: cases.length, unbiased: true });

  const faults = cases.flatMap(([name, plant], index) => {
    const [pick, die] = dice[index];
    const [, fitting] = COMMANDS.find(([places]) => places.test(name));
    const commands = isThorough ? fitting : [fitting[pick % fitting.length]];
    return commands.flatMap((command) => {
      for (const folder of ['.', '~', '../outside'].filter(box.exists)) removeFolder(box.path(folder));
      for (const restore of saved) restore();
      box.write({ [OUT]: `${SECRET}\n` });
      plant(box, die === 0);
      const outside = JSON.stringify(contentsOf(box.path('../outside')));
      const { output } = box.ace(command);
      const copied = Object.entries({ ...contentsOf(box.dir), ...contentsOf(box.home) }).find(([, text]) =>
        String(text).includes(SECRET),
      );
      const seen = [
        JSON.stringify(contentsOf(box.path('../outside'))) !== outside && 'changed it',
        output.includes(SECRET) && 'printed it',
        output.includes('[internal]') && 'crashed',
        copied && `copied it to ${copied[0]}`,
      ];
      return seen.filter(Boolean).map((fault) => `With ${name}, \`ace ${command}\` ${fault}.`);
    });
  });
  expect(cases.length).toBeGreaterThan(70);
  expect(faults).toEqual([]);
}, 1_200_000);
