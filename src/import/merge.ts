import { isDeepStrictEqual } from 'node:util';
import { parseMarkdown } from '../core/frontmatter.js';
import { fingerprint, hashOf } from '../core/hash.js';
import type { Mapping } from '../core/mapping.js';
import { readText } from '../core/text.js';
import { parseYaml } from '../core/yaml.js';
import { transportOf } from '../render/mcp.js';
import type { Part } from '../source/part.js';
import type { Ledger } from '../sync/ledger.js';
import type { Piece, Proposal } from './model.js';
import { admit, admits, KIND_FOLDERS, mappingOf, override, overridesOn } from './proposal.js';
import { essence } from './split.js';

/** The values that switch a key off in an override. */
const NEUTRAL: Record<string, Mapping> = {
  text: { paths: [], when: '', manual: false },
  mcp: { command: null, args: null, env: null, url: null, headers: null },
};
const NO_TOOL = 'other';

export interface Merged {
  /** The factory's parts, then the new ones. */
  proposals: Proposal[];
  /** The parts that hold each piece's text. */
  carriers: Map<Piece, Proposal[]>;
}

type Content = Pick<Proposal, 'kind' | 'name' | 'keys' | 'body' | 'personal'> & Pick<Piece, 'resources'>;

/** Only parts with the same reach can be copies of one another. */
export function reachOf({ kind, keys, personal }: Content): string {
  return [kind, keys.dir ?? '', keys.scope ?? 'project', personal].join('\0');
}

function identityOf(content: Content): string {
  const { kind, name, body, resources = [] } = content;
  const files = resources.map(({ path, content }) => `${path}\0${fingerprint(content)}`).sort();
  return hashOf([reachOf(content), kind === 'mcp' ? name.replace(/-\d+$/, '') : essence(body), ...files].join('\0'));
}

function contentOf(piece: Piece): Content {
  return { ...piece, personal: piece.source.personal };
}

/** A piece's key in the record of earlier imports, which still holds after its part has been edited. */
function recordKey(piece: Piece): string {
  return hashOf(JSON.stringify([identityOf(contentOf(piece)), piece.name, piece.keys, piece.toolKeys]));
}

export function recordImports(history: Ledger, { carriers }: Merged): void {
  for (const [piece, proposals] of carriers)
    for (const { id, isImported } of proposals.slice(0, 1))
      if (isImported) history.record(piece.source.tool ?? NO_TOOL, recordKey(piece), { owner: id, hashes: [] });
}

function existingProposals(parts: readonly Part[], history: Ledger): Map<string, Proposal> {
  const proposals = new Map<string, Proposal>();
  for (const part of parts) {
    const { id, kind, personal, body, resources, file } = part;
    const text = readText(file, []) ?? '';
    const keys = (kind === 'mcp' ? parseYaml : parseMarkdown)(text, file, [])?.data ?? {};
    const name = id.slice(KIND_FOLDERS[kind].length).replace(/\.local$/i, '');
    const blank = { pieces: [], tools: new Set<string>(), isImported: false, rivals: [] };
    proposals.set(id, { id, name, kind, personal, keys, body, resources, existing: { part, text }, ...blank });
  }
  for (const tool of history.areaIds)
    for (const { owner } of history.area(tool).written.values()) {
      const proposal = proposals.get(owner);
      if (proposal) proposal.isImported = true;
      if (tool !== NO_TOOL) proposal?.tools.add(tool);
    }
  return proposals;
}

/** The keys that a part would need on the piece's tool to say what the piece says. */
function differences(proposal: Proposal, piece: Piece): Mapping {
  const current = { ...NEUTRAL[piece.kind], ...proposal.keys, ...overridesOn(proposal, piece.source.tool) };
  const wanted: Mapping = { ...NEUTRAL[piece.kind], ...piece.keys, ...piece.toolKeys };
  if (piece.kind === 'mcp') for (const server of [current, wanted]) server.type = transportOf(server);
  const isBlank = (value: unknown): boolean =>
    value === null || (typeof value === 'object' && Object.keys(value).length === 0);
  const isSame = (key: string, value: unknown): boolean =>
    isDeepStrictEqual(current[key], value) ||
    (isBlank(current[key]) && isBlank(value)) ||
    (key === 'name' && String(current.name).replace(/-\d+$/, '') === value) ||
    ['surfaces', 'exclude', 'overrides', 'order'].includes(key);
  return Object.fromEntries(Object.entries(wanted).filter(([key, value]) => !isSame(key, value)));
}

/** Two files of one kind in one tool's folder are two things, even with the same text. So are two sections of a file. */
function groupOf({ source, file, isSection, kind }: Piece): string {
  return `${source.tool ?? source.manager}\0${isSection || !(source.tool ?? source.manager) ? file : kind}`;
}

function accepts(proposal: Proposal, piece: Piece): boolean {
  const { tool } = piece.source;
  if (proposal.pieces.some((other) => groupOf(other) === groupOf(piece))) return false;
  const isEqual = Object.keys(differences(proposal, piece)).length === 0;
  const isCalledByName = piece.kind !== 'text' && proposal.name !== piece.name;
  if (isCalledByName) return isEqual && proposal.existing !== undefined && proposal.name.startsWith(`${piece.name}-`);
  return isEqual || (tool !== undefined && proposal.isImported && !proposal.tools.has(tool));
}

/** Gives each piece a part: one that has its text already, or a new one. */
export function merge(pieces: readonly Piece[], parts: readonly Part[], history: Ledger): Merged {
  const existing = existingProposals(parts, history);
  const merged: Merged = { proposals: [...existing.values()], carriers: new Map() };
  const byIdentity = new Map<string, Proposal[]>();
  const byManagedLine = new Map<string, Proposal[]>();
  const index = (map: Map<string, Proposal[]>, key: string, proposal: Proposal): void =>
    void (map.get(key)?.push(proposal) ?? map.set(key, [proposal]));
  for (const proposal of merged.proposals) index(byIdentity, identityOf(proposal), proposal);

  /** The sources of another generator that a piece of its output was made from. */
  const generatedFrom = ({ kind, body, source: { tool } }: Piece): Proposal[] | undefined => {
    if (kind !== 'text' || !tool || byManagedLine.size === 0) return undefined;
    const found = new Set<Proposal>();
    for (const line of essence(body).split('\n')) {
      const holders = byManagedLine.get(line)?.filter((proposal) => admits(proposal, tool));
      if (!holders?.[0]) return undefined;
      found.add(holders.find((holder) => found.has(holder)) ?? holders[0]);
    }
    return [...found];
  };

  for (const piece of pieces) {
    const { tool, manager, personal } = piece.source;
    const identity = identityOf(contentOf(piece));
    const earlier = existing.get(history.area(tool ?? NO_TOOL).written.get(recordKey(piece))?.owner ?? '');
    const twin = earlier ? undefined : byIdentity.get(identity)?.find((proposal) => accepts(proposal, piece));
    if (twin?.isImported && tool) {
      override(twin, tool, differences(twin, piece));
      admit(twin, tool);
    }
    const found = earlier ?? twin;
    let carriers = found ? [found] : generatedFrom(piece);
    if (!carriers) {
      const { kind, name, keys, body, resources = [] } = piece;
      const blank = { id: '', pieces: [], tools: new Set<string>(), isImported: true, rivals: [] };
      const proposal: Proposal = { kind, name, keys, body, resources, personal, ...blank };
      if (tool) override(proposal, tool, mappingOf(piece.toolKeys));
      merged.proposals.push(proposal);
      index(byIdentity, identity, proposal);
      carriers = [proposal];
    }
    for (const carrier of carriers) {
      carrier.pieces.push(piece);
      if (tool) carrier.tools.add(tool);
      if (manager) for (const line of new Set(essence(piece.body).split('\n'))) index(byManagedLine, line, carrier);
    }
    merged.carriers.set(piece, carriers);
  }
  return merged;
}
