import { readdirSync, statSync } from 'node:fs';
import module from 'node:module';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

test.skipIf(!module.enableCompileCache)("Node's compile cache gets whole files, and a damaged one does no harm", () => {
  const box = sandbox({ 'ace.yaml': 'surfaces: [claude-code]\n', 'parts/a.md': '# A\n' });
  const options = { fresh: true, env: { NODE_COMPILE_CACHE: box.path('~/cache') } };
  expect(box.ace('build', options).status).toBe(0);
  const paths = readdirSync(box.path('~/cache'), { recursive: true }).map((name) => `~/cache/${name}`);
  const files = paths.filter((path) => statSync(box.path(path)).isFile());
  // They come to 2.1 MB, and to a quarter of that without the code of each function.
  expect(files.reduce((sum, file) => sum + box.bytes(file).length, 0)).toBeGreaterThan(1_500_000);

  for (const file of files) box.write({ [file]: box.bytes(file).fill(0xff, 100) });
  box.append('parts/a.md', 'More.\n');
  expect(box.ace('build', options).status).toBe(0);
  expect(box.read('dist-context/claude-code/CLAUDE.md')).toContain('More.');
});
