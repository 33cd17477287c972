import { basename, dirname, posix } from 'node:path';
import type { Finding } from '../core/findings.js';
import { didYouMean } from '../core/names.js';
import { lstat } from '../core/paths.js';
import { someOf } from '../core/text.js';
import type { Area } from '../sync/area.js';
import { Ledger } from '../sync/ledger.js';
import type { Change } from '../sync/plan.js';
import { planSync } from '../sync/reconcile.js';
import { userStateDir } from '../sync/transact.js';
import type { WriteOptions } from '../sync/types.js';
import { isGitUrl } from './clone.js';
import { finding } from './codes.js';
import { differences, digestOf, type ItemFile } from './files.js';
import { type Item, type LibraryOptions, listItems, requireLibrary, writableLibrary } from './library.js';
import { idOf } from './manifest.js';
import { contentsOf, type Origin, readOrigins } from './origins.js';
import { type Offer, withSource } from './source.js';
import { restock, type StockReport } from './stock.js';

const OWNER = 'library';

type Tracked = Item & { origin: Origin };
type Fresh = Tracked & { files: ItemFile[]; commit?: string };

/** Brings items up to date from where they were added. With no names, all that have a source. */
export async function updateLibrary(
  names: readonly string[],
  options: LibraryOptions & WriteOptions,
): Promise<StockReport> {
  const found: Finding[] = [];
  const library = writableLibrary(options, found);
  requireLibrary(library);
  const recorded = readOrigins(library, found);
  const tracked = listItems(library).flatMap((item): Tracked[] => {
    const origin = recorded.get(idOf(item));
    return origin ? [{ ...item, origin }] : [];
  });
  for (const name of names.filter((each) => !tracked.some((item) => item.name === each))) {
    const hint =
      didYouMean(
        name,
        tracked.map((item) => item.name),
      ) ?? '`ace library add` records a source.';
    found.push(finding('name-unknown', `The library has no source for \`${name}\`.`, { hint }));
  }
  const fresh = fetchAll(
    tracked.filter(({ name }) => names.length === 0 || names.includes(name)),
    options,
    found,
  );

  return restock(library, options, found, (origins, findings) =>
    fresh.map((item) => {
      const { kind, name, path, origin, commit } = item;
      const changes = planUpdate(item, options.force ?? false, findings);
      if (!changes) return { kind, name, path, outcome: 'spared', commit: origin.commit, changes: [] };
      origins.set(idOf(item), { ...origin, commit, ...contentsOf(item.files) });
      const outcome = changes.some(({ internal }) => !internal) ? 'updated' : 'unchanged';
      return { kind, name, path, outcome, commit, changes };
    }),
  );
}

/** Opens each source once. */
function fetchAll(items: Tracked[], { progress }: WriteOptions, findings: Finding[]): Fresh[] {
  const keyOf = ({ origin }: Tracked): string => `${origin.source}\0${origin.ref}`;
  return [...new Map(items.map((item) => [keyOf(item), item.origin]))].flatMap(([key, origin]) => {
    const take = (offers: Offer[], commit?: string): Fresh[] =>
      items
        .filter((item) => keyOf(item) === key)
        .flatMap((item) => {
          const offer = offers.find(({ kind, path }) => kind === item.kind && path === item.origin.path);
          if (offer) return { ...item, files: offer.read(), commit };
          findings.push(finding('source-gone', `This is no longer at ${origin.source}.`, { file: item.path }));
          return [];
        });
    progress?.(`Reading ${origin.source}`);
    // A download that has since been deleted must not hold up the rest.
    return isGitUrl(origin.source) || lstat(origin.source) ? (withSource(origin, findings, take) ?? []) : take([]);
  });
}

/** Takes the files that changed at the source. Undefined, with a warning, if one of them also changed here. */
function planUpdate(
  { path, origin, files, ...named }: Fresh,
  force: boolean,
  findings: Finding[],
): Change[] | undefined {
  const changed = new Set(differences(origin.files, digestOf(files)));
  for (const file of files)
    if (file.executable !== (origin.executables?.includes(file.path) ?? false)) changed.add(file.path);
  const isDue = (file: string): boolean => force || changed.has(file);
  const within = (file: string): string => posix.join(basename(path), file);
  const area: Area = {
    id: `${OWNER} ${idOf(named)}`,
    root: dirname(path),
    wanted: files
      .filter((file) => isDue(file.path))
      .map((file) => ({ ...file, kind: 'file', path: within(file.path), owner: OWNER })),
    committed: new Map(
      Object.entries(origin.files).flatMap(([file, hash]) =>
        isDue(file) ? [[within(file), { owner: OWNER, hashes: [hash] }]] : [],
      ),
    ),
    covers: () => true,
    mayFollow: () => false,
  };
  // The records that matter are in the library's own lock, so this ledger is never saved.
  const outcome: Finding[] = [];
  const changes = planSync(new Ledger(userStateDir(), OWNER, outcome), [area], outcome, force);
  const conflicts = outcome.flatMap(({ severity, file = path }) => (severity === 'error' ? basename(file) : []));
  if (conflicts.length === 0) {
    findings.push(...outcome);
    return changes;
  }
  const message = `${someOf([...new Set(conflicts)])} changed both here and at the source, so \`${named.name}\` stays as it is.`;
  findings.push(finding('library-edited', message, { file: path }));
  return undefined;
}
