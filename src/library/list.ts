import type { Finding, Report } from '../core/findings.js';
import { parseMarkdown } from '../core/frontmatter.js';
import { follow } from '../core/paths.js';
import { oneLine, readText } from '../core/text.js';
import { asWarning, finding } from './codes.js';
import { serversIn, tokensOf } from './launch.js';
import { globalLayer, type Layer, placesOf, repositoryLayer } from './layer.js';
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
  return { library: library.root, items, findings: findings.map(asWarning) };
}

function inspect(
  library: Library,
  item: Item,
  findings: Finding[],
): Pick<ListedItem, 'broken' | 'description' | 'tokens'> {
  const unusable = whyUnusable(library, item);
  if (unusable) {
    findings.push(finding('library-broken', `This is broken: ${unusable}.`, { file: item.path }));
    return { broken: true };
  }
  if (item.kind === 'mcp') return { broken: !readServer(item, findings) };
  const description = descriptionOf(item, readText(mainFile(item), findings), findings);
  return description ? { broken: false, description, tokens: tokensOf(item) } : { broken: true };
}

/** The description in a skill's or a subagent's text, or undefined and a warning if a tool would not find one. */
export function descriptionOf(item: Item, text: string | undefined, findings: Finding[]): string | undefined {
  const file = mainFile(item);
  const problems: Finding[] = [];
  const markdown = text === undefined ? undefined : parseMarkdown(text, file, problems);
  findings.push(...problems.map(asWarning));
  if (!markdown) return undefined;
  const broken = (reason: string): undefined =>
    void findings.push(finding('library-broken', `This is broken: ${reason}.`, { file }));
  const { name, description } = markdown.data;
  if (typeof description !== 'string' || description.trim() === '') return broken('it has no `description`');
  if (!text?.startsWith('---')) return broken('tools ignore frontmatter that does not start on line 1');
  return item.kind === 'agent' && !name ? broken('a subagent needs a `name`') : oneLine(description);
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
    const places = placesOf(layer, entry, ['claude', 'shared']);
    if (kind === 'mcp' ? Object.hasOwn(servers, name) : places.some(follow)) return true;
    const hint = layer.isGlobal ? 'Run `ace link --global`.' : undefined;
    findings.push(
      finding('links-stale', `\`${name}\` is listed, but its link is missing or dangles.`, { file, line, hint }),
    );
    return false;
  });
  return new Set(on.map(idOf));
}
