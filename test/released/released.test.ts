import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

// Each JSON file is a repository as one release left it, path by path. Add one when a stored format changes.
const releases = readdirSync(new URL('.', import.meta.url)).filter((name) => name.endsWith('.json'));

test.each(releases)('what %s stored still opens whole', (name) => {
  const box = sandbox(JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8')));
  expect(box.json('status memory').surfaces).toMatchObject([{ state: 'current' }]);

  box.append('parts/basics.md', 'More.\n');
  expect(box.json('build')).toMatchObject({ status: 0, codes: [] });
  expect(box.read('AGENTS.md')).toMatch(/^# Ours[\s\S]*2026-03-01-v2[\s\S]*Owned by core\.\nMore\./);

  expect(box.ace('remove docs').status).toBe(0);
  expect(Object.keys(JSON.parse(box.read('.mcp.json')).mcpServers)).toEqual(['stock']);
  expect(box.ace('uninstall claude-code agents-md').status).toBe(0);
  expect([box.read('CLAUDE.md'), box.read('AGENTS.md')]).toEqual(['Hand-written.\n', '# Ours\n']);
});
