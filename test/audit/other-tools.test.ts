import { describe, expect, it } from 'vitest';
import { skill } from '../support/sandbox.js';
import { item, loads, repository } from './support.js';

describe('Codex', () => {
  it('reads one file a folder, from the root down to the launch directory', () => {
    const files = ['../AGENTS.md', 'AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'a/AGENTS.md', 'a/b/AGENTS.md'];
    const box = repository(Object.fromEntries([...files, '~/.codex/AGENTS.md'].map((file) => [file, 'Text.'])));
    const report = loads(box, box.json('audit --tool codex -C a'));
    expect(files.map((file) => report[file])).toEqual([undefined, 'none', 'eager', 'none', 'eager', 'none']);
    expect(report['~/.codex/AGENTS.md']).toBe('eager');
  });

  it('cuts the chain at 32 KiB, unless the configuration allows more', () => {
    const box = repository({
      'AGENTS.md': `${'a'.repeat(30 * 1024 - 1)}\n`,
      'a/AGENTS.md': 'bbb\n'.repeat(1024),
      'a/b/AGENTS.md': 'Lost.',
    });
    const cuts = () => box.json('audit --tool codex -C a/b').findings.filter(({ code }) => code === 'instructions-cut');
    expect(cuts()).toMatchObject([{ file: box.path('a/AGENTS.md'), line: 512 }, { file: box.path('a/b/AGENTS.md') }]);
    box.write({ '~/.codex/config.toml': 'project_doc_max_bytes = 65536' });
    expect(cuts()).toEqual([]);
  });

  it('lists names only, and rejects a byte order mark', () => {
    const box = repository({
      '.agents/skills/group/a/SKILL.md': skill('named', 'word '.repeat(100)),
      '.agents/skills/bom/SKILL.md': `\uFEFF${skill('bom')}`,
      '~/.codex/config.toml': '[mcp_servers.db]\ncommand = "db"\n[mcp_servers.off]\ncommand = "x"\nenabled = false',
    });
    const report = box.json('audit --tool codex');
    expect(['named', 'bom', 'db', 'off'].map((name) => item(report, name).load)).toEqual([
      'lazy',
      'none',
      'eager',
      'none',
    ]);
    expect(item(report, 'named').eagerTokens).toBeLessThan(20);
    expect(report.codes).toEqual(['metadata-dropped']);
  });
});

describe('Cursor', () => {
  it('sorts rules by their frontmatter, and says that the model is from the docs', () => {
    const box = repository({
      '.cursor/rules/always.mdc': '---\ndescription:\nglobs:\nalwaysApply: true\n---\nText.',
      '.cursor/rules/files.mdc': '---\nglobs: **/*.ts,docs/**\nalwaysApply: false\n---\nText.',
      '.cursor/rules/topic.mdc': '---\ndescription: Database work\n---\nText.',
      '.cursor/rules/plain.md': 'Text.',
      'pkg/AGENTS.md': 'Text.',
    });
    const report = box.json('audit --tool cursor');
    expect(report.items.map(({ name, load, eagerTokens }) => [name.split('/').at(-1), load, eagerTokens])).toEqual([
      ['always.mdc', 'eager', 2],
      ['topic.mdc', 'lazy', 2],
      ['files.mdc', 'lazy', 0],
      ['AGENTS.md', 'lazy', 0],
      ['plain.md', 'none', 0],
    ]);
    expect(report).toMatchObject({ codes: ['rule-misplaced'], basis: expect.stringContaining('documentation') });
  });

  it('loads CLAUDE.md beside AGENTS.md unless they are identical', () => {
    const text = 'Run the whole test suite before you open a pull request.\n';
    const box = repository({ 'AGENTS.md': text, 'CLAUDE.md': text });
    expect(box.json('audit --tool cursor').codes).toEqual([]);
    box.append('CLAUDE.md', 'More.');
    expect(box.json('audit --tool cursor').codes).toEqual(['loaded-twice']);
  });
});

it.each(['claude-code', 'cursor', 'codex'])('%s counts once a skill that an installer copied everywhere', (tool) => {
  const box = repository({ '.claude/skills/s/SKILL.md': skill('s'), '.agents/skills/s/SKILL.md': skill('s') });
  box.write({ '.cursor/skills/s/SKILL.md': skill('s') });
  const report = box.json(['audit', '--tool', tool]);
  expect(report.items.filter(({ eagerTokens }) => eagerTokens > 0)).toHaveLength(1);
  expect(report.codes).toEqual(['skill-copies']);
});
