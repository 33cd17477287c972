import { join } from 'node:path';
import type { Finding } from '../../core/findings.js';
import { FOLDERS, readManifests } from '../../library/manifest.js';
import { stat } from '../disk.js';
import type { Scan } from '../scan.js';

/** Names that a manifest lists, but that `ace link` has not put in place. */
export function checkManifests(scan: Scan, userFolder: string): void {
  const problems: Finding[] = [];
  for (const folder of new Set([...scan.chain.map((base) => join(base, '.claude')), userFolder])) {
    for (const { kind, name, file, line } of readManifests(folder, problems)) {
      const isLinked =
        kind === 'mcp'
          ? scan.entries.some((entry) => entry.kind === kind && entry.name === name)
          : stat(join(folder, FOLDERS[kind], kind === 'agent' ? `${name}.md` : name));
      const hint = folder === userFolder ? 'Run `ace link --global`.' : undefined;
      if (!isLinked)
        scan.report('manifest-unlinked', `\`${name}\` is listed here but not linked.`, { file, line, hint });
    }
  }
  // They stop `ace link`, but not the client.
  scan.findings.push(...problems.map((problem): Finding => ({ ...problem, severity: 'warning' })));
}
