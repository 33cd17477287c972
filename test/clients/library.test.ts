import { describe, expect, test } from 'vitest';
import { sandbox, skill } from '../support/sandbox.js';
import { claude, codex, skipReason } from './harness.js';

/** An MCP server with one tool, which is named after its argument. */
const SERVER = `
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'test', version: '1' } },
    'tools/list': { tools: [{ name: 'canary-' + process.argv[2], inputSchema: { type: 'object' } }] },
  };
  const reply = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});`;

const numbered = (kind, length) =>
  Array.from({ length }, (_, index) => `${kind}-${String(index + 1).padStart(2, '0')}`);
const described = (name) => skill(name, `Marked canary-${name}.`);

/** The skills, subagents and servers whose description or tool is in the first request. */
function loaded({ status, stderr, texts }) {
  expect(status, stderr).toBe(0);
  const seen = (kind) => [...new Set(texts[0].match(new RegExp(`(?<=canary-)${kind}-\\d\\d`, 'g')))].sort();
  return { skills: seen('skill'), agents: seen('agent'), servers: seen('server') };
}

describe.skipIf(skipReason)('three layers', () => {
  test('Claude Code goes from 25 skills, 5 subagents and 4 servers to 12 and 2, 4 and 2', () => {
    const [skills, agents, servers] = [numbered('skill', 25), numbered('agent', 5), numbered('server', 4)];
    const box = sandbox({ '~/server.cjs': SERVER });
    box.git('init -q');
    for (const name of skills) box.write({ [`~/.claude/skills/${name}/SKILL.md`]: described(name) });
    for (const name of agents) box.write({ [`~/.claude/agents/${name}.md`]: described(name) });
    const mcp = (verb, ...args) =>
      expect(claude(box, { command: ['mcp', verb, '--scope', 'user', ...args] }).status).toBe(0);
    for (const name of servers) mcp('add', name, '--', process.execPath, box.path('~/server.cjs'), name);
    expect(loaded(claude(box))).toEqual({ skills, agents, servers });

    const migration = box.ace(['library', 'migrate', '--keep', ...skills.slice(0, 2)]);
    expect(migration.output).toContain('claude mcp remove --scope user');
    for (const name of servers) mcp('remove', name);
    const wanted = { agents: agents.slice(0, 4), servers: servers.slice(0, 2) };
    const { launch } = box.json(['add', ...skills.slice(2, 14), ...wanted.agents, ...wanted.servers]);

    expect(loaded(claude(box))).toEqual({ skills: skills.slice(0, 14), ...wanted });
    expect(launch).toMatchObject([
      { layer: 'repository', skills: 12, agents: 4, servers: 2 },
      { layer: 'global', skills: 2, agents: 0, servers: 0 },
    ]);

    box.write({ '../other/file': '' });
    box.ace('add --global server-04');
    expect(loaded(claude(box, { cwd: '../other' }))).toEqual({
      skills: skills.slice(0, 2),
      agents: [],
      servers: ['server-04'],
    });
  });

  test.each(['--no-copy', '--copy'])(
    'with %s, Codex and Claude Code both see a personal and a shared skill',
    (mode) => {
      const box = sandbox({ '.claude/skills.manifest': 'skill-01\n', '.claude/skills.local.manifest': 'skill-02\n' });
      box.git('init -q');
      for (const name of numbered('skill', 3)) box.write({ [`~/library/${name}/SKILL.md`]: described(name) });
      expect(box.ace(`link --library ~/library --tools claude-code,codex ${mode}`).status).toBe(0);
      for (const session of [claude(box), codex(box, { args: ['--disable', 'omit_skill_descriptions'] })])
        expect(loaded(session).skills).toEqual(['skill-01', 'skill-02']);
    },
  );
});
