import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { ALL_SURFACES, FULL_FACTORY } from '../support/full-factory.js';
import { sandbox } from '../support/sandbox.js';

// After a change to a surface or template, run `npm test -- -u` and read the diff of test/expected.
test('one factory with every kind of part builds all 17 surfaces as expected', async () => {
  const box = sandbox(FULL_FACTORY);
  expect(box.json('build').findings).toEqual([]);
  expect(ALL_SURFACES).toHaveLength(17);
  for (const surface of ALL_SURFACES) {
    const folder = `dist-context/${surface}`;
    const shown = (path) =>
      path.endsWith('.zip')
        ? `${Object.keys(unzipSync(box.bytes(`${folder}/${path}`))).join('\n')}\n`
        : box.read(`${folder}/${path}`);
    const listing = Object.keys(box.tree(folder))
      .sort()
      .map((path) => `==> ${path} <==\n${shown(path)}`);
    await expect(listing.join('\n')).toMatchFileSnapshot(`../expected/${surface}.txt`);
  }
});

test('every repository surface installs side by side, and each dispatcher line names a file that exists', () => {
  const box = sandbox({
    ...FULL_FACTORY,
    'parts/deep.md': '---\ndir: apps/web\nwhen: styling\nexclude: chatgpt\n---\nUse tokens.\n',
  });
  expect(box.json('install claude-code cursorrules cursor agents-md gemini copilot windsurf').findings).toEqual([]);
  const pointers = Object.entries(box.tree()).flatMap(([path, text]) =>
    [...text.matchAll(/read `(.+?)` before responding/g)].map(([, target]) => posix.join(posix.dirname(path), target)),
  );
  expect(pointers.length).toBeGreaterThan(10);
  expect(pointers.filter((path) => !box.exists(path))).toEqual([]);
});
