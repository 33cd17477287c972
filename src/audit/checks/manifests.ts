import { dirname, join } from 'node:path';
import type { Finding } from '../../core/findings.js';
import { follow } from '../../core/paths.js';
import { asWarning } from '../../library/codes.js';
import { placesOf } from '../../library/layer.js';
import { readManifests } from '../../library/manifest.js';
import { DEFAULT_TOOLS, fewestFolders } from '../../library/tools.js';
import { attempt, readQuietly } from '../disk.js';
import { type Scan, stringsOf } from '../scan.js';

/** Names that a manifest lists, but that `ace link` has not put in place. */
export function checkManifests(scan: Scan, userFolder: string): void {
  const problems: Finding[] = [];
  for (const folder of new Set([...scan.chain.map((base) => join(base, '.claude')), userFolder])) {
    const listed = readManifests(folder, problems);
    if (listed.length === 0) continue;
    const layer = { folder, root: folder === userFolder ? scan.home : dirname(folder) };
    const tools = attempt(() => JSON.parse(readQuietly(join(folder, 'links.lock')) ?? '').tools);
    const folders = fewestFolders(stringsOf(tools ?? DEFAULT_TOOLS));
    for (const { kind, name, file, line } of listed) {
      const isLinked =
        kind === 'mcp'
          ? scan.entries.some((entry) => entry.kind === kind && entry.name === name)
          : placesOf(layer, { kind, name }, folders).every(follow);
      const hint = folder === userFolder ? 'Run `ace link --global`.' : undefined;
      if (!isLinked)
        scan.report('manifest-unlinked', `\`${name}\` is listed here but not linked.`, { file, line, hint });
    }
  }
  scan.findings.push(...problems.map(asWarning));
}
