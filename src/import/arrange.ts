import { dirname, posix } from 'node:path';
import { isClutter, lstat } from '../core/paths.js';
import { skillName } from '../render/view.js';
import type { Merged } from './merge.js';
import type { ImportContext, Proposal, Source } from './model.js';
import { admits, isAlwaysOn, KIND_FOLDERS, override, partFile } from './proposal.js';

const ORDER_STEP = 10;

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

/** Gives each new part an id that nothing has, and returns those that lost their name to another part. */
export function nameParts(
  proposals: readonly Proposal[],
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
    const folder =
      kind !== 'text' ? '' : isSection && keys.scope === 'global' ? 'global' : (pieces[0]?.source.dir ?? '');
    const path = safePath(
      posix.join(folder, kind === 'skill' || kind === 'mcp' ? proposal.name.replaceAll('/', '-') : proposal.name),
    );
    const isReserved =
      kind === 'text' && Object.values(KIND_FOLDERS).some((name) => name && path.toLowerCase().startsWith(name));
    const wanted = isReserved ? `rules/${path}` : path;
    const idOf = (name: string): string => `${KIND_FOLDERS[kind]}${name}${personal ? '.local' : ''}`;
    const isFree = (name: string): boolean => {
      const file = partFile(factory.dir, { id: idOf(name), kind });
      return !holders.has(slotOf(proposal, name)) && !lstat(kind === 'skill' ? dirname(file) : file);
    };
    const [tool] = proposal.tools;
    let name = !isFree(wanted) && tool && (rivals.length > 0 || isSection) ? `${wanted}-${tool}` : wanted;
    for (let number = 2; !isFree(name); number++) name = `${wanted}-${number}`;
    const holder = holders.get(slotOf(proposal, wanted));
    holders.set(slotOf(proposal, name), proposal);
    proposal.id = idOf(name);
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
  const last = proposals.reduce((most, proposal) => Math.max(most, orderOf(proposal) ?? 0), 0);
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
  for (const [index, proposal] of fresh.entries())
    proposal.keys = { ...proposal.keys, order: orderOf(proposal.rivals[0]) ?? last + (index + 1) * ORDER_STEP };
}
