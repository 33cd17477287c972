import { join } from 'node:path';
import type { Finding } from '../core/findings.js';
import { mappingOf } from '../core/mapping.js';
import { compareNatural, didYouMean } from '../core/names.js';
import { lstat } from '../core/paths.js';
import { jsonFingerprint } from '../sync/entries.js';
import { type Change, planWrite } from '../sync/plan.js';
import { readStored } from '../sync/stored.js';
import { finding } from './codes.js';
import type { Layer } from './layer.js';
import { DEFAULT_TOOLS, TOOLS } from './tools.js';

const VERSION = 1;

export interface Choices {
  /** Copy instead of linking. This machine remembers it. */
  copy?: boolean;
  /** The tools that are to see the skills. The lock remembers it, so every clone agrees. */
  tools?: string[];
}

export interface Settings extends Required<Choices> {
  /** The fingerprint of each server that the lock claims. */
  servers: [string, string][];
  /** The changes that store the choices, and these servers in the lock. */
  save(servers: [string, string][]): Change[];
}

export function readSettings(layer: Layer, choices: Choices, findings: Finding[]): Settings {
  const lockFile = join(layer.folder, 'links.lock');
  const machineFile = join(layer.stateDir, 'link-mode.json');
  const lock = readStored(lockFile, VERSION, findings);
  const wasCopy = readStored(machineFile, VERSION, findings)?.copy === true;
  const copy = choices.copy ?? wasCopy;
  const tools = [
    ...new Set(choices.tools ?? (Array.isArray(lock?.tools) ? lock.tools.map(String) : DEFAULT_TOOLS)),
  ].sort();
  for (const tool of tools.filter((name) => !Object.hasOwn(TOOLS, name))) {
    const details = { file: lockFile, hint: didYouMean(tool, Object.keys(TOOLS)) };
    findings.push(finding('link-tool', `ACE does not know where \`${tool}\` reads skills.`, details));
  }

  const save = (servers: [string, string][]): Change[] => {
    const mode = `${JSON.stringify({ version: VERSION, copy })}\n`;
    const changes = copy === wasCopy ? [] : planWrite(machineFile, mode, findings, { internal: true });
    const next = {
      version: VERSION,
      tools: tools.join() === DEFAULT_TOOLS.join() ? undefined : tools,
      servers: Object.fromEntries(servers.toSorted(([a], [b]) => compareNatural(a, b))),
    };
    if (!next.tools && servers.length === 0)
      return lstat(lockFile) ? [...changes, { action: 'remove', path: lockFile }] : changes;
    // A checkout or a formatter may have changed its layout, which is no difference.
    if (lock && jsonFingerprint(lock) === jsonFingerprint(next)) return changes;
    return [...changes, ...planWrite(lockFile, `${JSON.stringify(next, null, 2)}\n`, findings)];
  };
  const claimed = Object.entries(mappingOf(lock?.servers));
  return { copy, tools, servers: claimed.map(([name, hash]) => [name, String(hash)]), save };
}
