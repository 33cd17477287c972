import { join, posix, relative, resolve } from 'node:path';
import { type Finding, hasErrors, type Report } from '../core/findings.js';
import { didYouMean } from '../core/names.js';
import { expandHome, follow, isInside, lstat, realPath, toPosix } from '../core/paths.js';
import { decodeText } from '../core/text.js';
import { finding as syncFinding } from '../sync/codes.js';
import type { Change, Plan } from '../sync/plan.js';
import { transact, userStateDir } from '../sync/transact.js';
import type { WriteOptions } from '../sync/types.js';
import { isGitUrl, withoutCredentials } from './clone.js';
import { finding } from './codes.js';
import { differences, digestAt, type ItemFile } from './files.js';
import { homeFor, type Item, type Library, type LibraryOptions, writableLibrary } from './library.js';
import { descriptionOf } from './list.js';
import { idOf, isPlainName, NOUNS } from './manifest.js';
import { contentsOf, type Origin, planOrigins, readOrigins } from './origins.js';
import { type Offer, withSource } from './source.js';
import { RESERVED } from './tools.js';

interface StockOptions extends LibraryOptions, WriteOptions {
  ref?: string;
  /** Take only what lies under this folder of the source. */
  path?: string;
  only?: string[];
  /** Another name for the one item taken. */
  name?: string;
}

interface StockedItem extends Item {
  outcome: 'added' | 'updated' | 'unchanged' | 'spared';
  commit?: string;
}

export interface StockReport extends Report {
  library: string;
  applied: boolean;
  items: StockedItem[];
}

interface Fetched extends Offer {
  files: ItemFile[];
  origin: Origin;
}

/** A folder in the user's state for what this run sets aside. */
export function asideFolder(): string {
  const start = new Date(performance.timeOrigin).toISOString().slice(0, 19).replaceAll(':', '');
  return join(userStateDir(), 'backups', `${start}-${process.pid}`);
}

/** Copies what the sources hold into the library. Nothing is switched on. */
export async function addToLibrary(sources: readonly string[], options: StockOptions): Promise<StockReport> {
  const found: Finding[] = [];
  const library = writableLibrary(options, found);
  const fetched = chosen(
    sources.flatMap((source) => fetchFrom(source, options, found)),
    options,
    found,
  );
  return restock(library, options, found, (origins, findings) =>
    fetched.map((item) => {
      const { kind, name, origin } = item;
      const path = homeFor(library, item, item.extension);
      const changes = planItem(library, item, path, options.force, findings);
      const main = kind !== 'mcp' && item.files.find((file) => file.path === '' || file.path === 'SKILL.md');
      if (main) descriptionOf({ kind, name, path }, decodeText(main.content, path, []) ?? '', findings);
      // An item is not its own source.
      if (isGitUrl(origin.source) || !isInside(library.root, realPath(origin.source))) origins.set(idOf(item), origin);
      const outcome = changes.length === 0 ? 'unchanged' : lstat(path) ? 'updated' : 'added';
      return { kind, name, path, outcome, commit: origin.commit, changes };
    }),
  );
}

/** Applies what `planItems` plans for each item, and stores the origins as it leaves them. */
export async function restock(
  library: Library,
  options: WriteOptions,
  earlier: readonly Finding[],
  planItems: (origins: Map<string, Origin>, findings: Finding[]) => (StockedItem & { changes: Change[] })[],
): Promise<StockReport> {
  const makePlan = (): Plan & { items: StockedItem[] } => {
    const findings = [...earlier];
    const origins = readOrigins(library, findings);
    const planned = planItems(origins, findings);
    const lock = origins.size > 0 ? planOrigins(library, origins, findings) : [];
    const items = planned.map(({ changes: _, ...item }) => item);
    return { changes: [...planned.flatMap(({ changes }) => changes), ...lock], items, findings };
  };
  const { items, applied, findings } = await transact(userStateDir(), makePlan, options);
  return { library: library.root, applied, items: hasErrors(findings) ? [] : items, findings };
}

function fetchFrom(given: string, options: StockOptions, findings: Finding[]): Fetched[] {
  // What a browser shows for a folder on GitHub.
  const [, repository, branch, folder] =
    /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/tree\/([^/]+)(?:\/(.*))?$/.exec(given) ?? [];
  const isGit = isGitUrl(given);
  const source = repository ?? (isGit ? given : resolve(options.cwd, expandHome(given)));
  const ref = options.ref ?? branch;
  const under = posix.join('/', toPosix(options.path ?? folder ?? ''), '/');
  if (ref !== undefined && !isGit) {
    const hint = 'Give the repository as a URL; `file://` serves for a local one.';
    findings.push(finding('source-unreadable', '`--ref` needs a git URL.', { file: source, hint }));
    return [];
  }
  options.progress?.(`Reading ${withoutCredentials(source)}`);
  const take = (all: Offer[], commit?: string): Fetched[] => {
    const offers = all.filter(({ path }) => `/${path}/`.startsWith(under));
    if (offers.length === 0)
      findings.push(finding('source-empty', `${withoutCredentials(given)} holds no skill, subagent or MCP server.`));
    return offers.map((offer) => {
      const files = options.only?.includes(offer.name) === false ? [] : offer.read();
      const origin = { source: withoutCredentials(source), ref, commit, path: offer.path, ...contentsOf(files) };
      return { ...offer, files, origin };
    });
  };
  return withSource({ source, ref }, findings, take) ?? [];
}

function chosen(offered: Fetched[], { only, name }: StockOptions, findings: Finding[]): Fetched[] {
  const names = new Set(offered.map((item) => item.name));
  for (const wanted of offered.length > 0 ? (only ?? []) : [])
    if (!names.has(wanted)) {
      const hint = didYouMean(wanted, names) ?? 'Run it with `--dry-run` and without `--only` to see the names.';
      findings.push(finding('name-unknown', `The source has nothing named \`${wanted}\`.`, { hint }));
    }
  const items = new Map<string, Fetched>();
  for (const item of offered.filter((each) => !only || only.includes(each.name))) {
    // Many systems take two spellings of a name for one folder.
    const key = idOf(item).toLowerCase();
    const twin = items.get(key) ?? item;
    items.set(key, twin);
    if (differences(twin.origin.files, item.origin.files).length === 0) continue;
    const [first, second] = [twin, item].map(({ origin }) => origin.path || origin.source);
    const message = `${first} and ${second} are both the ${NOUNS[item.kind]} \`${item.name}\`, and they differ.`;
    findings.push(
      finding('name-ambiguous', message, { hint: 'Add one at a time; `--path` picks a folder of the source.' }),
    );
  }
  if (name !== undefined && items.size > 1) {
    const hint = 'Pick one with `--only` or `--path`.';
    findings.push(finding('name-ambiguous', `\`--name\` renames one item, but there are ${items.size}.`, { hint }));
    return [];
  }
  return [...items.values()].flatMap((item) => {
    const renamed = { ...item, name: name ?? item.name };
    if (isPlainName(renamed.name) && !(item.kind === 'skill' && RESERVED.includes(renamed.name))) return renamed;
    findings.push(
      finding('manifest-name', `"${renamed.name}" cannot be a name.`, { hint: 'Give it another with `--name`.' }),
    );
    return [];
  });
}

function planItem(
  library: Library,
  item: Fetched,
  path: string,
  force: boolean | undefined,
  findings: Finding[],
): Change[] {
  const present = digestAt(path);
  const differing = differences(present, item.origin.files);
  const create = (files: ItemFile[]): Change[] =>
    files.map(({ content, executable, ...file }) => ({
      action: 'create',
      path: join(path, file.path),
      content,
      mode: executable ? 0o755 : undefined,
    }));
  const lacksBit = (file: ItemFile): boolean =>
    file.executable && process.platform !== 'win32' && !((follow(join(path, file.path))?.mode ?? 0) & 0o100);
  if (differing.length === 0) return lstat(path)?.isDirectory() ? create(item.files.filter(lacksBit)) : [];
  // Files that are only missing are what an interrupted run leaves.
  if (differing.every((file) => !Object.hasOwn(present, file)) && !lstat(path)?.isSymbolicLink())
    return create(item.files.filter((file) => differing.includes(file.path)));
  if (!force) {
    const message = `The library already has a different ${NOUNS[item.kind]} \`${item.name}\`.`;
    findings.push(finding('library-exists', message, { file: path }));
    return [];
  }
  const to = join(asideFolder(), relative(library.root, path));
  findings.push(syncFinding('backup-saved', `Backup: ${to}`, { file: path }));
  return [{ action: 'move', path, to }, ...create(item.files)];
}
