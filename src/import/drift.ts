import { addTo } from '../core/groups.js';
import { scanMarkdown } from '../core/markdown.js';
import { essence, reachOf } from './likeness.js';
import type { Proposal } from './model.js';
import { exclude, isAlwaysOn } from './proposal.js';

/** The share of their words that two texts must have in common to count as copies. */
const LIKENESS = 0.6;

interface Profile {
  proposal: Proposal;
  reach: string;
  /** What it is known by: a section's heading, or a file's name. */
  label?: string;
  isSection: boolean;
  isTitle: boolean;
  words: Set<string>;
  lines: Set<string>;
}

function profileOf(proposal: Proposal): Profile {
  const { body, name, pieces, existing } = proposal;
  const isSection = existing ? isAlwaysOn(proposal) : pieces[0]?.isSection === true;
  const text = isAlwaysOn(proposal) ? body : '';
  const heading = scanMarkdown(text).headings[0];
  return {
    proposal,
    reach: reachOf(proposal),
    label: isSection ? heading && `# ${heading.text.toLowerCase()}` : name.toLowerCase(),
    isSection,
    isTitle: isSection && heading?.level === 1 && name === 'overview',
    words: new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)),
    lines: new Set(
      essence(text)
        .split('\n')
        .filter((line) => !line.startsWith('# ') && /\p{L}.* /u.test(line)),
    ),
  };
}

function overlap(a: Set<string>, b: Set<string>): number {
  return [...a].filter((item) => b.has(item)).length;
}

function isAlike(a: Profile, b: Profile): boolean {
  const lines = overlap(a.lines, b.lines);
  const hasMostLines = 2 * lines > Math.min(a.lines.size, b.lines.size);
  return hasMostLines || (2 * overlap(a.words, b.words)) / (a.words.size + b.words.size) >= LIKENESS;
}

function keepFromRivals(proposal: Proposal): void {
  const { rivals, tools } = proposal;
  // A copy that replaces the leading one finds the others narrowed to their tools already.
  if (rivals.every(({ existing, keys }) => existing && keys.surfaces))
    for (const tool of rivals.flatMap((rival) => [...rival.tools])) exclude(proposal, tool);
  else proposal.keys = { ...proposal.keys, surfaces: [...tools] };
  for (const rival of rivals) for (const tool of tools) exclude(rival, tool);
}

/** Finds copies that have drifted apart in different tools' files, and gives each tool its own. */
export function separateDrifted(proposals: readonly Proposal[]): void {
  const profiles = proposals
    .filter(
      ({ kind, tools, pieces, isImported }) =>
        kind !== 'mcp' && isImported && (tools.size > 0 || pieces[0]?.source.manager),
    )
    .map(profileOf);
  const byHeading = new Map<string, Proposal[]>();
  for (const { isSection, label, proposal } of profiles) if (isSection && label) addTo(byHeading, label, proposal);
  const sharesHeading = (a: Profile, b: Profile): boolean =>
    [...byHeading.values()].some((holders) =>
      [a, b].every(({ proposal }) => holders.some(({ tools }) => overlap(tools, proposal.tools) > 0)),
    );
  const byLabel = new Map<string, Profile[]>();
  const sections: Profile[] = [];
  const alwaysOn: Profile[] = [];

  for (const profile of profiles) {
    const { proposal, reach, label, isSection, words } = profile;
    const named = byLabel.get(`${reach}\0${label}`) ?? [];
    const isApart = (other: Profile): boolean =>
      other.reach === reach && overlap(proposal.tools, other.proposal.tools) === 0;
    // Files that share a heading are copies, so their titles are too, whatever they say.
    const isOtherTitle = (other: Profile): boolean => profile.isTitle && other.isTitle && sharesHeading(profile, other);
    if (!proposal.existing && proposal.tools.size > 0) {
      // Rules are compared by text only with root files, which keeps the work linear in the number of rules.
      const others = words.size === 0 ? [] : isSection ? alwaysOn : sections;
      const alike = others.filter((other) => isApart(other) && (isOtherTitle(other) || isAlike(profile, other)));
      proposal.rivals = [...new Set([...named.filter(isApart), ...alike].map((other) => other.proposal))];
    }
    keepFromRivals(proposal);
    if (label) addTo(byLabel, `${reach}\0${label}`, profile);
    if (isSection) sections.push(profile);
    if (words.size > 0) alwaysOn.push(profile);
  }
}
