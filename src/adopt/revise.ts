import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../core/findings.js';
import { parseMarkdown, stringifyMarkdown } from '../core/frontmatter.js';
import { withoutCrlf } from '../core/hash.js';
import type { Mapping } from '../core/mapping.js';
import { scanMarkdown, trimBlankLines } from '../core/markdown.js';
import { lstat, realPath } from '../core/paths.js';
import { readText } from '../core/text.js';
import { savedLike, withKeys } from '../import/part-text.js';
import { essence, nameFromHeading } from '../import/split.js';
import { skillName } from '../render/view.js';
import type { Factory } from '../source/factory.js';
import { type Part, parsePart } from '../source/part.js';
import { scopesOf } from '../source/surface-schema.js';
import { type Change, planWrite } from '../sync/plan.js';
import type { Splice } from './attribute.js';
import { finding } from './codes.js';
import type { Wishes } from './interpret.js';
import { applied } from './trace.js';

const ORDER_STEP = 10;

function conflict(one: Wishes, other: Wishes, what: string): Finding[] {
  return [one, other].map(({ edit }) =>
    finding('adopt-conflict', `Another file holds a different edit of ${what}.`, { file: edit.path }),
  );
}

function overlaps(a: Splice, b: Splice): boolean {
  return a.start < b.start + b.removed && b.start < a.start + a.removed;
}

/** The changes to existing parts. Several files may edit one part, if they agree or touch different lines. */
export function planRevisions(all: readonly Wishes[], findings: Finding[]): Change[] {
  const revisions = new Map<Part, { splices: Map<Splice, Wishes>; keys: Mapping; first: Wishes }>();
  for (const wishes of all)
    for (const { part, splices, keys } of wishes.parts) {
      const revision = revisions.get(part) ?? { splices: new Map<Splice, Wishes>(), keys: {}, first: wishes };
      revisions.set(part, revision);
      const others = [...revision.splices];
      for (const splice of splices.filter((own) => !others.some(([other]) => isDeepStrictEqual(own, other)))) {
        const rival = others.find(([other]) => overlaps(splice, other))?.[1];
        if (rival) findings.push(...conflict(rival, wishes, `the same lines of ${part.id}`));
        revision.splices.set(splice, wishes);
      }
      const contested = Object.keys(keys).find(
        (key) => key in revision.keys && !isDeepStrictEqual(revision.keys[key], keys[key]),
      );
      if (contested) findings.push(...conflict(revision.first, wishes, `\`${contested}\` in ${part.id}`));
      Object.assign(revision.keys, keys);
    }

  return [...revisions].flatMap(([part, { splices, keys }]) => {
    const { id, kind, file } = part;
    const typed = readText(file, findings) ?? '';
    const data = parseMarkdown(typed, file, [])?.data ?? {};
    const ordered = [...splices.keys()].sort((a, b) => a.start - b.start || a.removed - b.removed);
    let text = applied(typed.split('\n'), ordered).join('\n');
    // New lines at the top of a part without frontmatter must not be read as some.
    if (parseMarkdown(typed, file, [])?.bodyLine === 1) text = stringifyMarkdown({}, text);
    const spelled = Object.entries(keys).map(([key, value]) => [
      Object.keys(data).find((own) => own.toLowerCase() === key.toLowerCase()) ?? key,
      value,
    ]);
    if (spelled.length > 0) text = withKeys(text, { ...data, ...Object.fromEntries(spelled) });
    const problems: Finding[] = [];
    parsePart(id, kind, file, text, problems);
    findings.push(...problems.filter(({ severity }) => severity === 'error'));
    return planWrite(realPath(file), savedLike(readFileSync(file), text), findings);
  });
}

export function planResources(all: readonly Wishes[], findings: Finding[]): Change[] {
  const chosen = new Map<string, Wishes>();
  for (const wishes of all) {
    const rival = chosen.get(wishes.resource ?? '');
    if (rival && !withoutCrlf(rival.edit.current).equals(withoutCrlf(wishes.edit.current)))
      findings.push(...conflict(rival, wishes, 'the same resource'));
    if (wishes.resource && !rival) chosen.set(wishes.resource, wishes);
  }
  return [...chosen].flatMap(([file, { edit }]) =>
    planWrite(realPath(file), edit.current, findings, { mode: (lstat(edit.path)?.mode ?? 0) & 0o100 ? 0o755 : 0o644 }),
  );
}

/** A new part for each new section, with the reach of the file that it was written in. */
export function planAdditions(all: readonly Wishes[], { dir, parts }: Factory, findings: Finding[]): Change[] {
  const taken = new Set(parts.map(({ id }) => skillName(id.replace(/^skills\/|\.local$/gi, ''))));
  const orders = [0, ...parts.map(({ settings }) => settings.order ?? 0)];
  const seen = new Set<string>();
  return all.flatMap(({ edit: { file, surface }, additions }) => {
    const { views, personal, dir: folder } = file.draft;
    const latest = new Map<string | undefined, number>();
    return additions.flatMap(({ after, text }) => {
      const identity = [personal, folder, essence(text)].join('\0');
      if (seen.has(identity)) return [];
      seen.add(identity);
      const heading = scanMarkdown(text).headings[0];
      const wanted = heading ? nameFromHeading(heading.text) : 'notes';
      const fileOf = (name: string): string => join(dir, 'parts', `${name}${personal ? '.local' : ''}.md`);
      let name = wanted;
      for (let number = 2; taken.has(skillName(name)) || lstat(fileOf(name)); number++) name = `${wanted}-${number}`;
      taken.add(skillName(name));

      const previous = views.find(({ part }) => part.id === after)?.part;
      const low = latest.get(after) ?? (previous ? (previous.settings.order ?? 0) : Math.max(...orders));
      const high = Math.min(...orders.filter((other) => other > low));
      const order = Number.isFinite(high) ? (low + high) / 2 : low + ORDER_STEP;
      latest.set(after, order);
      orders.push(order);
      const isGlobal =
        !scopesOf(surface).includes('project') ||
        (views.length > 0 && views.every(({ settings }) => settings.scope === 'global'));
      const keys = {
        order,
        dir: folder || undefined,
        scope: isGlobal ? 'global' : undefined,
        tags: surface.select?.tags?.slice(0, 1),
      };
      return planWrite(fileOf(name), stringifyMarkdown(keys, `${trimBlankLines(text)}\n`), findings);
    });
  });
}
