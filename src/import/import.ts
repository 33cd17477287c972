import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { REPOSITORY } from '../build/areas.js';
import { personalIgnores } from '../build/git-status.js';
import { type Lock, readLock } from '../build/lock.js';
import { buildLedger } from '../build/plan-build.js';
import { planUnignore } from '../build/scaffold.js';
import { type Finding, hasErrors, type Report } from '../core/findings.js';
import { ignoredByGit } from '../core/git.js';
import { expandHome, findGitRoot, isInside, realPath, toPosix } from '../core/paths.js';
import { someOf } from '../core/text.js';
import { loadFactory } from '../source/factory.js';
import type { PartKind } from '../source/part.js';
import { Ledger } from '../sync/ledger.js';
import { type Change, type Plan, planWrite, summarize } from '../sync/plan.js';
import { planSync } from '../sync/reconcile.js';
import { STATE_FOLDER, transact } from '../sync/transact.js';
import type { ChangeSummary, WriteOptions } from '../sync/types.js';
import { nameParts, orderParts } from './arrange.js';
import { finding } from './codes.js';
import { discover } from './discover.js';
import { separateDrifted } from './drift.js';
import type { Format } from './formats.js';
import { merge, recordImports } from './merge.js';
import type { ImportContext, Proposal, Source } from './model.js';
import { savedLike } from './part-text.js';
import { partFile, partText } from './proposal.js';
import { type Reading, readSource } from './read/index.js';
import { type Difference, reportDifferences } from './report.js';
import { factoryFor, planSettings } from './settings.js';
import { splitter } from './split.js';
import { chooseSurfaces, importsAgentsFile, keepApart } from './surfaces.js';
import { recordClaims } from './takeover.js';

const STANDARD_INPUT = '-';

export interface ImportOptions extends WriteOptions {
  cwd: string;
  /** Files and folders, or `-` for standard input. Default: what the repository has. */
  paths?: readonly string[];
  /** Read the user's layer, or import `paths` as global parts. */
  global?: boolean;
  /** `false` keeps each root file whole. */
  split?: boolean;
  /** What files that belong to no tool are. */
  as?: Format;
}

interface Outcome {
  /** The new parts, each with the files that held its text. */
  parts: { id: string; kind: PartKind; file: string; from: string[] }[];
  differences: Difference[];
  /** The surfaces whose originals the next build, or for the home folder `ace install`, takes over. */
  takeover: string[];
}

export interface ImportReport extends Outcome, Report {
  applied: boolean;
  dir: string;
  changes: ChangeSummary[];
}

/** Turns existing context into parts. It never changes an original. */
export async function importContext(options: ImportOptions): Promise<ImportReport> {
  const { dir, newName } = factoryFor(options.cwd);
  const input = options.paths?.includes(STANDARD_INPUT) ? readFileSync(0) : undefined;
  const { applied, changes, findings, skipped, ...outcome } = await transact(
    join(dir, STATE_FOLDER),
    () => planImport(dir, newName, options, input),
    options,
  );
  const isShown = applied || (options.dryRun && !hasErrors(findings));
  const shown = isShown ? outcome : { ...outcome, parts: [], takeover: [] };
  return { applied, dir, ...shown, changes: isShown ? summarize(changes) : [], findings: [...findings, ...skipped] };
}

/** The errors of skipped files stay out of the plan's findings, as they must not stop the other files. */
async function planImport(
  dir: string,
  newName: string | undefined,
  options: ImportOptions,
  input: Buffer | undefined,
): Promise<Plan & Outcome & { skipped: Finding[] }> {
  const problems: Finding[] = [];
  const factory = loadFactory(dir, problems);
  const findings = newName ? [] : problems.filter(({ file }) => file === factory.config.file);
  factory.config.name = newName ?? factory.config.name;
  const lock = readLock(dir, findings);
  const ledger = buildLedger(dir, findings);
  const history = new Ledger(ledger.stateDir, 'imports', findings);
  const notes: Finding[] = [];
  const context: ImportContext = { factory, findings: notes, generated: generatedIn(lock, ledger) };
  const finish = (changes: Change[], outcome?: Outcome): Plan & Outcome & { skipped: Finding[] } => ({
    ...(outcome ?? { parts: [], differences: [], takeover: [] }),
    changes,
    findings: [...findings, ...notes.filter(({ severity }) => severity !== 'error')],
    skipped: notes.filter(({ severity }) => severity === 'error'),
  });
  if (hasErrors(findings)) return finish([]);

  const whole = read(options, input, context);
  const split = splitter(
    whole.flatMap(({ pieces }) => pieces),
    factory.parts,
    options.split !== false,
  );
  const readings = whole.map((reading) => ({ ...reading, pieces: reading.pieces.flatMap(split) }));
  const merged = merge(
    readings.flatMap(({ pieces }) => pieces),
    factory.parts,
    history,
  );
  if (merged.carriers.size === 0 && newName) {
    if (!hasErrors(notes)) notes.push(finding('import-nothing', 'There is no context here to import.'));
    return finish([]);
  }
  const { proposals } = merged;
  separateDrifted(proposals);
  keepApart(whole, proposals, context);
  orderParts(merged);
  const renamed = nameParts(proposals, context);
  const { preview, additions, claims } = await chooseSurfaces(whole, readings, merged, lock, context, options.progress);
  const differences = reportDifferences(proposals, renamed, context);

  const fresh = proposals.filter(({ existing }) => !existing);
  const written = proposals
    .filter(({ isImported }) => isImported)
    .flatMap((proposal) => planPart(dir, proposal, findings));
  warnOfUntracked(readings, fresh, context);
  recordImports(history, merged);
  recordClaims(ledger, claims);
  // Personal parts must be out of git's sight before they exist.
  const ignores =
    fresh.some(({ personal }) => personal) && findGitRoot(dir)
      ? planSync(ledger, personalIgnores(preview.factory, [], []), [])
      : [];
  const changes = [
    ...ignores,
    ...written,
    ...(fresh.length > 0 ? planUnignore(factory.config.root, dir, findings) : []),
    ...planSettings(factory.config, factory.configured, { ...additions, name: newName }, findings),
  ];
  const parts = fresh.map((proposal) => ({
    id: proposal.id,
    kind: proposal.kind,
    file: partFile(dir, proposal),
    from: [...new Set(proposal.pieces.map(({ file }) => file))],
  }));
  // The claims are saved last: a run that is killed must not leave one on a file whose parts are missing.
  const records = [...history.around([], findings), ...ledger.around([], findings)];
  return finish([...changes, ...records], {
    parts,
    differences,
    takeover: [...new Set(claims.map(({ owner }) => owner))],
  });
}

function generatedIn(lock: Lock, ledger: Ledger): ImportContext['generated'] {
  return ({ area }, key) => {
    const locked = area === REPOSITORY ? lock.installed.get(key) : undefined;
    const own = ledger.area(area).written.get(key);
    const hashes = locked?.map((line) => line.split(' ')[0] ?? '');
    return hashes || (own && !own.takeover) ? [...(hashes ?? []), ...(own?.hashes ?? [])] : [];
  };
}

function read(
  { cwd, paths = [], global = false, as, progress }: ImportOptions,
  input: Buffer | undefined,
  context: ImportContext,
): Reading[] {
  const named = paths
    .filter((path) => path !== STANDARD_INPUT)
    .map((typed) => {
      const path = resolve(cwd, expandHome(typed));
      // The repository may be named through a link to it, or to a folder above it.
      const real = join(realPath(dirname(path)), basename(path));
      const { root } = context.factory.config;
      return !isInside(root, path) && isInside(root, real) ? real : path;
    });
  const isAtHome = paths.length === 0 && isInside(cwd, realPath(homedir()));
  const sources =
    input && named.length === 0 ? [] : discover({ paths: named, global: global || isAtHome, as }, context);
  const pasted: Source = {
    file: STANDARD_INPUT,
    input,
    format: as ?? 'note',
    isDeclared: as !== undefined,
    name: 'pasted',
    dir: '',
    personal: false,
    isInPlace: false,
    rank: 0,
    global,
  };
  const readAll = (list: Source[]): Reading[] =>
    list.flatMap((source, index) => {
      progress?.('Reading', index, list.length);
      return readSource(source, context) ?? [];
    });
  const readings = readAll(input ? [...sources, pasted] : sources);
  // An AGENTS.md that a named file imports or links to comes with it.
  const shared = readings
    .flatMap((reading) => importsAgentsFile(reading) ?? [])
    .filter((file) => !sources.some((source) => source.file === file));
  return [...readings, ...readAll(shared.length > 0 ? discover({ paths: shared }, context) : [])];
}

function planPart(dir: string, proposal: Proposal, findings: Finding[]): Change[] {
  const file = partFile(dir, proposal);
  const text = partText(proposal);
  if (proposal.existing)
    return text === proposal.existing.text
      ? []
      : planWrite(realPath(file), savedLike(readFileSync(file), text), findings);
  return [
    ...proposal.resources.flatMap(({ path, content, executable }) =>
      planWrite(join(dirname(file), path), content, findings, { mode: executable ? 0o755 : undefined }),
    ),
    ...planWrite(file, text, findings),
  ];
}

function warnOfUntracked(readings: Reading[], fresh: Proposal[], { factory, findings }: ImportContext): void {
  const leading = new Set(fresh.flatMap(({ personal, pieces }) => (personal ? [] : (pieces[0]?.source ?? []))));
  const files = readings.flatMap(({ source }) =>
    source.site?.area === REPOSITORY && leading.has(source) && realPath(source.file) === source.file ? source.file : [],
  );
  if ([...leading].some(({ global }) => global) && findGitRoot(factory.dir))
    findings.push(finding('import-untracked', 'The global parts are in a git repository, where others may read them.'));
  const ignored = [...ignoredByGit(factory.config.root, files)];
  const names = someOf(ignored.map((file) => toPosix(relative(factory.config.root, file))));
  if (ignored.length > 0)
    findings.push(finding('import-untracked', `Git ignores ${names}, but not the parts made from there.`));
}
