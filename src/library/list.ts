import { join } from 'node:path';
import type { Finding, Report } from '../core/findings.js';
import { parseMarkdown } from '../core/frontmatter.js';
import { oneLine, readText } from '../core/text.js';
import { finding } from './codes.js';
import { follow } from './files.js';
import { serversIn, tokensOf } from './launch.js';
import { globalLayer, type Layer, placeOf, repositoryLayer, sharedSkills } from './layer.js';
import {
  findItem,
  type Item,
  type Library,
  type LibraryOptions,
  listItems,
  locateLibrary,
  mainFile,
  requireLibrary,
  unknownName,
  whyUnusable,
} from './library.js';
import { idOf, readManifests } from './manifest.js';
import { type Origin, readOrigins } from './origins.js';
import { readServer } from './servers.js';

export interface ListedItem extends Item, Partial<Pick<Origin, 'source' | 'commit'>> {
  description?: string;
  /** An estimate of what its description costs at every launch. A server's cost is known only once it runs. */
  tokens?: number;
  here: boolean;
  global: boolean;
  broken: boolean;
}

export interface LibraryListing extends Report {
  library: string;
  items: ListedItem[];
}

export function listLibrary(options: LibraryOptions): LibraryListing {
  const findings: Finding[] = [];
  const library = locateLibrary(options, findings);
  requireLibrary(library);
  const all = listItems(library);
  const origins = readOrigins(library, findings);
  const here = switchedOn(repositoryLayer(options.cwd), library, all, findings);
  const global = switchedOn(globalLayer(), library, all, findings);
  const items = all.map((item): ListedItem => {
    const id = idOf(item);
    const { source, commit } = origins.get(id) ?? {};
    return { ...item, ...inspect(library, item, findings), here: here.has(id), global: global.has(id), source, commit };
  });
  // A listing is not stopped by what it finds broken.
  const softened = findings.map(
    (each): Finding => (each.severity === 'error' ? { ...each, severity: 'warning' } : each),
  );
  return { library: library.root, items, findings: softened };
}

function inspect(
  library: Library,
  item: Item,
  findings: Finding[],
): Pick<ListedItem, 'broken' | 'description' | 'tokens'> {
  const broken = (file: string, reason: string): { broken: true } => {
    findings.push(finding('library-broken', `This is broken: ${reason}.`, { file }));
    return { broken: true };
  };
  const unusable = whyUnusable(library, item);
  if (unusable) return broken(item.path, unusable);
  if (item.kind === 'mcp') return { broken: !readServer(item, findings) };

  const file = mainFile(item);
  const text = readText(file, findings);
  const markdown = text === undefined ? undefined : parseMarkdown(text, file, findings);
  if (!markdown) return { broken: true };
  const { name, description } = markdown.data;
  if (typeof description !== 'string' || description.trim() === '') return broken(file, 'it has no `description`');
  if (!text?.startsWith('---')) return broken(file, 'tools ignore frontmatter that does not start on line 1');
  if (item.kind === 'agent' && !name) return broken(file, 'a subagent needs a `name`');
  return { broken: false, description: oneLine(description), tokens: tokensOf(item) };
}

/** The names that a layer lists and really has. */
function switchedOn(layer: Layer | undefined, library: Library, all: Item[], findings: Finding[]): Set<string> {
  if (!layer) return new Set();
  const servers = serversIn(layer);
  const on = readManifests(layer.folder, findings).filter((entry) => {
    const { kind, name, file, line } = entry;
    if (!findItem(library, entry)) {
      findings.push({ ...unknownName(library, all, name, [kind]), file, line });
      return false;
    }
    const places = [placeOf(layer, entry), ...(kind === 'skill' ? [join(sharedSkills(layer), name)] : [])];
    if (kind === 'mcp' ? Object.hasOwn(servers, name) : places.some(follow)) return true;
    const hint = layer.isGlobal ? 'Run `ace link --global`.' : undefined;
    findings.push(
      finding('links-stale', `\`${name}\` is listed, but its link is missing or dangles.`, { file, line, hint }),
    );
    return false;
  });
  return new Set(on.map(idOf));
}
