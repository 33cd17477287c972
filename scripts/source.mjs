import { rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'rolldown';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Runs a module that exports from src/, which Node 20 cannot load by itself. Its paths start at the project. */
export async function loadSource(code) {
  const file = join(root, `dist/source-${process.pid}.mjs`);
  await build({
    cwd: root,
    input: './all',
    plugins: [
      {
        name: 'all',
        resolveId: (id) => (id === './all' ? join(root, id) : null),
        load: (id) => (id === join(root, 'all') ? code : null),
      },
    ],
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    platform: 'node',
    output: { file, codeSplitting: false },
  });
  return import(pathToFileURL(file)).finally(() => rmSync(file));
}
