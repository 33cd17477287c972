import { dirname, posix } from 'node:path';
import { scanMarkdown } from '../core/markdown.js';
import { isClutter, lstat } from '../core/paths.js';
import { skillName } from '../render/view.js';
import { hasMostLines } from './likeness.js';
import type { ImportContext, Merged, Proposal, Source } from './model.js';
import { admits, isAlwaysOn, KIND_FOLDERS, override, partFile } from './proposal.js';

const ORDER_STEP = 10;

/** An `order` between `low` and the next higher one that is taken. */
export function orderAfter(low: number, taken: readonly number[]): number {
  const high = taken.reduce((least, order) => (order > low ? Math.min(least, order) : least), Number.POSITIVE_INFINITY);
  return Number.isFinite(high) ? (low + high) / 2 : low + ORDER_STEP;
}

/** A path that every system accepts and that ACE reads as a part. */
function safePath(name: string): string {
  const steps = name.split('/').map((step) => step.replace(/[\p{Cc}\\:*?"<>|]/gu, '-').replace(/^[.\s]+|[.\s]+$/g, ''));
  return steps.map((step) => (step === '' || isClutter(step) ? `${step}part` : step)).join('/');
}

/** Text on a topic becomes a skill on some surfaces, so the two kinds share their names. */
function slotOf({ kind, personal }: Proposal, name: string): string {
  const flat = kind === 'text' ? skillName(name) : name.toLowerCase().replaceAll('/', '-');
  return `${kind === 'text' ? 'skill' : kind}\0${personal}\0${flat}`;
}

/** The id that a new part would like, without its kind's folder. */
function wantedName({ kind, name, keys, pieces: [first] }: Proposal): string {
  if (kind !== 'text') return safePath(kind === 'skill' || kind === 'mcp' ? name.replaceAll('/', '-') : name);
  const path = safePath(
    posix.join(first?.isSection && keys.scope === 'global' ? 'global' : (first?.source.dir ?? ''), name),
  );
  const isReserved = Object.values(KIND_FOLDERS).some((folder) => folder && path.toLowerCase().startsWith(folder));
  return isReserved ? `rules/${path}` : path;
}

/** Whether a section is another version of a part that the factory has: the same heading, and for the same tool. */
function restates(proposal: Proposal, holder: Proposal | undefined): boolean {
  if (!holder?.existing || proposal.rivals.length > 0 || !isAlwaysOn(holder)) return false;
  const [own, other] = [proposal, holder].map(({ body }) => scanMarkdown(body).headings[0]?.text.toLowerCase());
  return own === other && (own !== undefined || hasMostLines(proposal.body, holder.body));
}

/**
 * Gives each new part an id that nothing has, and returns those that lost their name to another part.
 * `vacated` are the files of parts that this import replaces.
 */
export function nameParts(
  proposals: readonly Proposal[],
  vacated: readonly string[],
  { factory }: ImportContext,
): Map<Proposal, Proposal | undefined> {
  const holders = new Map(
    proposals.filter(({ existing }) => existing).map((proposal) => [slotOf(proposal, proposal.name), proposal]),
  );
  const renamed = new Map<Proposal, Proposal | undefined>();
  // A name that a person types goes before one that is only a file's, and that before a section's.
  const claim = ({ kind, pieces, rivals }: Proposal): number =>
    (kind !== 'text' ? 0 : pieces[0]?.isSection ? 4 : 2) + Math.sign(rivals.length);

  for (const proposal of proposals.filter(({ existing }) => !existing).sort((a, b) => claim(a) - claim(b))) {
    const { kind, personal, keys, pieces, rivals } = proposal;
    const isSection = pieces[0]?.isSection;
    const wanted = wantedName(proposal);
    const idOf = (name: string): string => `${KIND_FOLDERS[kind]}${name}${personal ? '.local' : ''}`;
    const isFree = (name: string): boolean => {
      const file = partFile(factory.dir, { id: idOf(name), kind });
      const isEmpty = vacated.includes(file) || !lstat(kind === 'skill' ? dirname(file) : file);
      return isEmpty && !holders.has(slotOf(proposal, name));
    };
    const [tool] = proposal.tools;
    let name = !isFree(wanted) && tool && (rivals.length > 0 || isSection) ? `${wanted}-${tool}` : wanted;
    for (let number = 2; !isFree(name); number++) name = `${wanted}-${number}`;
    const holder = holders.get(slotOf(proposal, wanted));
    holders.set(slotOf(proposal, name), proposal);
    proposal.id = idOf(name);
    if (isSection && restates(proposal, holder)) renamed.set(proposal, holder);
    if (name === wanted || isSection) continue;

    // Where the part with that name does not go, this one is still known by it.
    const isApart = (surface: string): boolean =>
      kind !== 'mcp' &&
      holder !== undefined &&
      (!admits(holder, surface) || (kind === 'skill' && holder.keys.dir !== keys.dir && surface !== 'cursor'));
    const kept = [...proposal.tools].filter(isApart);
    if (kind !== 'text' && keys.name === proposal.name) proposal.keys = { ...keys, name };
    for (const surface of kept) override(proposal, surface, { name: proposal.name });
    if (kept.length === 0 || kept.length < proposal.tools.size) renamed.set(proposal, holder);
  }
  return renamed;
}

/** Numbers the always-on parts, so that each root file comes back in its own order. */
export function orderParts({ proposals, carriers }: Merged): void {
  const orderOf = (proposal: Proposal | undefined): number | undefined => proposal?.existing?.part.settings.order;
  const taken = proposals.flatMap((proposal) => orderOf(proposal) ?? []);
  let last = Math.max(0, ...taken);
  const isManaged = ({ source }: { source: Source }): boolean => source.manager !== undefined;
  if (last === 0 && ![...carriers.keys()].some((piece) => piece.isSection || isManaged(piece))) return;

  const sequence: Proposal[] = [];
  const placed = new Set<Proposal>();
  const previous = new Map<Source, Proposal>();
  for (const [{ source }, held] of carriers)
    for (const proposal of held.filter(isAlwaysOn)) {
      if (!placed.has(proposal)) {
        const above = [previous.get(source), proposal.rivals[0]].map((other) =>
          other ? sequence.lastIndexOf(other) : -1,
        );
        sequence.splice(Math.max(...above) + 1 || sequence.length, 0, proposal);
        placed.add(proposal);
      }
      previous.set(source, proposal);
    }
  const fresh = sequence.filter(({ existing, keys }) => !existing && keys.order === undefined);
  if (last === 0 && fresh.length === 1 && proposals.filter(isAlwaysOn).length === 1) return;
  // A new section goes between the parts that stand round it in its file, or else after all others.
  const lastKnown = sequence.findLastIndex((proposal) => orderOf(proposal) !== undefined);
  let low = 0;
  for (const [index, proposal] of sequence.entries()) {
    if (proposal.existing || proposal.keys.order !== undefined) {
      low = orderOf(proposal) ?? low;
      continue;
    }
    low = orderOf(proposal.rivals[0]) ?? (index < lastKnown ? orderAfter(low, taken) : last + ORDER_STEP);
    last = Math.max(last, low);
    proposal.keys = { ...proposal.keys, order: low };
  }
}
