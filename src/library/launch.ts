import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Finding } from '../core/findings.js';
import { type Mapping, mappingOf } from '../core/mapping.js';
import { follow, realPath } from '../core/paths.js';
import { count, decodeText, oneLine, roughTokens } from '../core/text.js';
import type { Change } from '../sync/plan.js';
import { finding } from './codes.js';
import { namesIn, pathsUnder } from './files.js';
import { globalLayer, type Layer, placeOf } from './layer.js';
import { type Item, mainFile } from './library.js';
import { FOLDERS, idOf } from './manifest.js';
import { MAX_DESCRIPTION, PROTECTED, RESERVED } from './tools.js';

const MOST_GLOBAL_SKILLS = 2;

/** What one layer puts into Claude Code's first request. `tokens` estimates the descriptions; servers add more. */
export interface LayerCost {
  layer: 'repository' | 'global';
  skills: number;
  agents: number;
  servers: number;
  tokens: number;
}

/** Estimates an item's line in Claude Code's listing. Loading a YAML parser would cost more than the whole link. */
export function tokensOf(item: Item): number {
  const file = mainFile(item);
  const text = decodeText(readFileSync(file), file, []) ?? '';
  const header = text.startsWith('---') ? text.slice(0, Math.max(text.indexOf('\n---'), 0)) : '';
  const entries = header.split(/\n(?=\w)/);
  const field = (key: string): string => {
    const value = entries.find((entry) => entry.startsWith(`${key}:`))?.slice(key.length + 1);
    return value ? oneLine(value).replace(/^[|>][-+\d]* |^["']|["']$/g, '') : '';
  };
  if (item.kind === 'agent') return roughTokens(`- ${item.name}: ${field('description')}`);
  if (/^true\b/.test(field('disable-model-invocation')) || field('paths')) return 0;
  const description = [field('description'), field('when_to_use')].filter(Boolean).join(' - ');
  return roughTokens(`- ${item.name}: ${description.slice(0, MAX_DESCRIPTION)}`);
}

/** The skills and subagents that are in a layer now, whoever put them there, but for those whose id is `known`. */
export function itemsIn(layer: Layer, known?: ReadonlyMap<string, Item>): Item[] {
  const [skills, agents] = [realPath(join(layer.folder, FOLDERS.skill)), realPath(join(layer.folder, FOLDERS.agent))];
  return [
    ...namesIn(skills)
      .filter((name) => !RESERVED.includes(name))
      .map((name): Item => ({ kind: 'skill', name, path: join(skills, name) })),
    ...pathsUnder(agents)
      .filter((path) => path.endsWith('.md'))
      .map((path): Item => ({ kind: 'agent', name: basename(path, '.md'), path: join(agents, path) })),
  ].filter((item) => !known?.has(idOf(item)) && follow(mainFile(item))?.isFile());
}

/** A layer's servers, as they will be after `changes`. A file that does not parse holds none. */
export function serversIn(layer: Layer, changes: readonly Change[] = []): Mapping {
  const file = join(realPath(dirname(layer.serversFile)), basename(layer.serversFile));
  const change = changes.findLast(({ path }) => path === file);
  if (change ? !('content' in change) : !follow(file)?.isFile()) return {};
  try {
    const bytes = change && 'content' in change ? change.content : readFileSync(file);
    const { mcpServers } = JSON.parse(bytes.toString().trim());
    return mappingOf(mcpServers);
  } catch {
    return {};
  }
}

/** What will load once `changes` have given `layer` the `linked` items, with advice on it. */
export function launchCosts(
  layer: Layer,
  linked: Item[],
  changes: readonly Change[],
  findings: Finding[],
): LayerCost[] {
  const removed = new Set(changes.flatMap(({ action, path }) => (action === 'remove' ? path : [])));
  const own = new Map(linked.map((item) => [idOf(item), item]));
  for (const item of itemsIn(layer, own))
    if (!removed.has(item.path) && !removed.has(mainFile(item))) own.set(idOf(item), item);
  const ownServers = Object.keys(serversIn(layer, changes));
  if (layer.isGlobal) {
    const cost = costOf('global', [...own.values()], ownServers);
    const message = `${count(cost.skills, 'skill')} load in every repository; ${MOST_GLOBAL_SKILLS} is usually enough.`;
    if (cost.skills > MOST_GLOBAL_SKILLS) findings.push(finding('global-crowded', message));
    return [cost];
  }

  // Of two with one name, Claude Code takes the user's skill, but the repository's subagent and server.
  const user = globalLayer();
  const everywhere = itemsIn(user).filter((item) => item.kind === 'skill' || !own.has(idOf(item)));
  for (const item of everywhere) {
    const hidden = own.get(idOf(item));
    if (!hidden) continue;
    own.delete(idOf(item));
    const file = placeOf(user, item);
    findings.push(
      realPath(hidden.path) === realPath(item.path)
        ? finding('global-hides', `\`${item.name}\` is on globally too; it loads once.`, {
            file,
            severity: 'info',
            hint: 'Nothing to do.',
          })
        : finding('global-hides', `This global skill hides the repository's \`${item.name}\`.`, { file }),
    );
  }
  for (const [id, item] of own) {
    if (item.kind !== 'skill' || !PROTECTED.test(item.name)) continue;
    own.delete(id);
    const message = `Claude Code's built-in \`${item.name}\` hides this one.`;
    findings.push(finding('built-in-hides', message, { file: placeOf(layer, item) }));
  }
  const userServers = Object.keys(serversIn(user)).filter((name) => !ownServers.includes(name));
  return [costOf('repository', [...own.values()], ownServers), costOf('global', everywhere, userServers)];
}

function costOf(layer: LayerCost['layer'], items: readonly Item[], servers: readonly string[]): LayerCost {
  const listed = items.map((item) => ({ kind: item.kind, tokens: tokensOf(item) })).filter(({ tokens }) => tokens > 0);
  const skills = listed.filter(({ kind }) => kind === 'skill').length;
  const tokens = listed.reduce((sum, item) => sum + item.tokens, 0);
  return { layer, skills, agents: listed.length - skills, servers: servers.length, tokens };
}
