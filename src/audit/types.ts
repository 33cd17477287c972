import type { Finding } from '../core/findings.js';

export type AuditTool = 'claude-code' | 'codex' | 'cursor';
export type AuditKind = 'instructions' | 'rule' | 'skill' | 'agent' | 'command' | 'mcp' | 'settings' | 'memory';
/** `parent` lies above the repository. `local` is one person's, for this repository only. */
export type AuditLayer = 'managed' | 'global' | 'plugin' | 'parent' | 'project' | 'local';
/** `eager`: its text or description is in the first request. `lazy`: it can arrive later. `none`: it never loads. */
export type AuditLoad = 'eager' | 'lazy' | 'none';

export interface AuditOptions {
  /** The launch directory. Default: the working directory. */
  cwd?: string;
  /** Default: `claude-code`. */
  tool?: AuditTool;
  /** The Claude model, which sets the skill listing's budget. Default: the one Claude Code would use. */
  model?: string;
  /** More eager tokens than this is an error. */
  maxEager?: number;
  /** A file holding an earlier report as JSON, relative to `cwd`. */
  baseline?: string;
}

export interface AuditItem {
  kind: AuditKind;
  name: string;
  /** Absolute, with links not resolved. */
  path: string;
  layer: AuditLayer;
  load: AuditLoad;
  reason: string;
  /** An estimate, or null when only running a server would tell. */
  eagerTokens: number | null;
  lazyTokens: number | null;
}

export interface AuditCost {
  eagerTokens: number;
  lazyTokens: number;
  /** How many items the sums leave out, because their cost is unknown. */
  unknown: number;
}

export interface AuditChange extends Pick<AuditItem, 'kind' | 'name' | 'layer'> {
  /** Eager tokens. 0 when the item was absent, null when unknown. */
  before: number | null;
  after: number | null;
}

export interface AuditReport {
  /** The format's version, since a report can be stored as a baseline. */
  version: 1;
  tool: AuditTool;
  /** What the loading model was checked against. */
  basis: string;
  cwd: string;
  /** Largest eager cost first. */
  items: AuditItem[];
  totals: AuditCost & { layers: Partial<Record<AuditLayer, AuditCost>> };
  /** Claude Code: the auto-memory folder that `cwd` maps to, whether or not it exists. */
  memoryFolder?: string;
  /** Claude Code: the characters that the whole skill listing needs, and those it may have. */
  listing?: { characters: number; budget: number };
  baseline?: { eagerTokens: number; changes: AuditChange[] };
  findings: Finding[];
}
