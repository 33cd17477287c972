import type { Finding } from '../core/findings.js';
import type { Mapping } from '../core/mapping.js';
import type { Factory } from '../source/factory.js';
import type { Part, PartKind, Resource } from '../source/part.js';
import type { Recognised } from './formats.js';

/** A folder in which tools read files, with its id in this machine's records. */
export interface Site {
  area: string;
  root: string;
}

/** A file to import. A skill's is its SKILL.md. */
export interface Source extends Recognised {
  file: string;
  /** The text, if it came on standard input. */
  input?: Buffer;
  global: boolean;
  /** Its format was given with `--as`, so its content is not asked. */
  isDeclared?: boolean;
  /** It was named on the command line, not found in a folder. */
  isNamed?: boolean;
  /** Set if it stands where its tool reads it, so that a build can take it over. */
  site?: Site;
}

/** What one source says about one part. */
export interface Piece {
  source: Source;
  /** Differs from the source's for text that came through an `@` import. */
  file: string;
  kind: PartKind;
  name: string;
  /** The frontmatter as typed, for its comments and layout. */
  header?: string;
  keys: Mapping;
  /** Keys that mean something only to the source's tool. */
  toolKeys?: Mapping;
  body: string;
  resources?: Resource[];
  /** A root file, or a section of one: no tool knows it by name. */
  isSection?: boolean;
  /** What it imports with `@`, and the line of the body that did. */
  includes?: { line: number; piece: Piece }[];
  /** A server's entry in its JSON file. */
  entry?: { parent: string; value: unknown };
  /** It is of no use to another tool: its restrictions or variables are this tool's, it is a rule without text, or it only points to another tool's file. */
  isToolBound?: boolean;
}

export interface Reading {
  source: Source;
  pieces: Piece[];
  /** The surfaces that another generator's settings ask for. */
  targets: string[];
}

/** A part as the import would leave it. */
export interface Proposal {
  /** Empty until it is named. */
  id: string;
  name: string;
  kind: PartKind;
  personal: boolean;
  keys: Mapping;
  body: string;
  resources: Resource[];
  /** The pieces that it stands for. A new part is written from the first. */
  pieces: Piece[];
  /** The surfaces whose own files held it. It is never kept from those for another copy's sake. */
  tools: Set<string>;
  existing?: { part: Part; text: string };
  /** Whether an import made it. No other part is ever changed. */
  isImported: boolean;
  /** The copies that it has drifted from. */
  rivals: Proposal[];
}

export interface Merged {
  /** The factory's parts, then the new ones. */
  proposals: Proposal[];
  /** The parts that hold each piece's text. */
  carriers: Map<Piece, Proposal[]>;
}

export interface ImportContext {
  factory: Factory;
  findings: Finding[];
  /** The files that `@` imports have brought in so far, by real path, each with the sources that did. */
  included: Map<string, Source[]>;
  /** The hashes of what ACE itself wrote at a key of a site. */
  generated(site: Site, key: string): string[];
}
