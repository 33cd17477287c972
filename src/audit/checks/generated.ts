import { dirname, join, relative, sep } from 'node:path';
import type { Finding } from '../../core/findings.js';
import type { Scan } from '../scan.js';

/** The findings that hold for a factory's own files, with the fix that suits a generated file. */
export function findingsInFactory(scan: Scan): Finding[] {
  // Copies under dist-context are not where a tool is meant to read them, so their faults are no one's.
  const staged = new Set(
    scan.entries
      .filter(({ load, path }) => load !== 'eager' && path.includes('dist-context'))
      .map(({ path }) => path)
      .filter((path) => relative(scan.cwd, path).split(sep).includes('dist-context')),
  );
  return scan.findings.flatMap((found) => {
    const { code, file, hint } = found;
    if (!file) return found;
    if (staged.has(file)) return [];
    if (!scan.isBuilt(file) || code === 'loaded-twice' || code === 'import-dropped') return found;
    if (code === 'instructions-shadowed') return scan.isBuilt(join(dirname(file), 'CLAUDE.md')) ? [] : found;
    return { ...found, hint: `${hint} \`ace build\` writes this file, so change its part.` };
  });
}
