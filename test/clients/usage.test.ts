import { describe, expect, it } from 'vitest';
import { sandbox, skill } from '../support/sandbox.js';
import { SERVER } from './audit-setups.js';
import { claude, skipReason } from './harness.js';

describe.skipIf(skipReason)('usage on transcripts that the real Claude Code wrote', () => {
  it('counts calls and slash commands from the root, a subdirectory and a worktree', () => {
    const box = sandbox({
      '.claude/skills.manifest': 'deploy\nidle\n',
      '.claude/skills/deploy/SKILL.md': skill('ship-it'),
      '.claude/skills/idle/SKILL.md': skill('idle'),
      '.claude/commands/team/greet.md': 'Say hello.',
      '.claude/agents/critic.md': skill('critic'),
      '~/.claude/skills/notes/SKILL.md': skill('notes'),
      '../server.mjs': SERVER,
      '../repo-other/.keep': '',
      'pkg/.keep': '',
    });
    const server = { command: 'node', args: [box.path('../server.mjs')] };
    box.write({ '.mcp.json': JSON.stringify({ mcpServers: { 'my.db': server } }) });
    box.git('init -q');
    box.commit();
    box.git('worktree add -q ../tree');
    const args = ['--allowedTools', 'Skill,Agent,mcp__my_db'];
    const use = (name) => ({ name: 'Skill', input: { skill: name, args: 'PRIVATE' } });
    const ping = { name: 'mcp__my_db__ping', input: {} };
    const delegate = (name) => ({
      name: 'Agent',
      input: { subagent_type: name, description: 'PRIVATE', prompt: 'PRIVATE' },
    });

    claude(box, { prompt: '/team:greet PRIVATE' });
    claude(box, { prompt: '/context' });
    claude(box, { cwd: '../tree', args, calls: [use('ship-it'), use('made-up'), delegate('nobody'), ping] });
    claude(box, {
      cwd: 'pkg',
      prompt: 'PRIVATE',
      args,
      calls: [use('deploy'), use('notes'), delegate('critic'), ping],
    });
    claude(box, { cwd: '../repo-other', args, calls: [use('notes')] });

    const report = box.json('usage');
    const counts = report.items.map(({ name, uses, lastConversationUses }) => [name, [uses, lastConversationUses]]);
    expect(Object.fromEntries(counts)).toEqual({
      deploy: [2, 1],
      'my.db': [2, 1],
      critic: [1, 1],
      notes: [1, 1],
      'team:greet': [1, 0],
      idle: [0, 0],
    });
    expect(report.suggestions.map(({ action, name }) => `${action} ${name}`)).toEqual(['add notes', 'drop idle']);
    expect(JSON.stringify(report) + box.ace('usage --all').output).not.toContain('PRIVATE');
  });
});
