import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHome, isInside, realPath } from '../core/paths.js';
import type { WriteOptions } from '../sync/types.js';
import { discover } from './discover.js';
import { type Format, plainNote } from './formats.js';
import type { ImportContext, Reading, Source } from './model.js';
import { readSource } from './read/index.js';
import { importsAgentsFile } from './surfaces.js';

export const STANDARD_INPUT = '-';

export interface SourceOptions {
  cwd: string;
  /** Files and folders, or `-` for standard input. Default: what the repository has. */
  paths?: readonly string[];
  /** Read the user's layer, or import `paths` as global parts. */
  global?: boolean;
  /** What files that belong to no tool are. */
  as?: Format;
}

/** Reads everything that the command line asks for. `input` is what came on standard input. */
export function readAll(
  { cwd, paths = [], global = false, as, progress }: SourceOptions & Pick<WriteOptions, 'progress'>,
  input: Buffer | undefined,
  context: ImportContext,
): Reading[] {
  const { root } = context.factory.config;
  const named = paths
    .filter((path) => path !== STANDARD_INPUT)
    .map((path) => located(resolve(cwd, expandHome(path)), root));
  const isAtHome = paths.length === 0 && isInside(cwd, realPath(homedir()));
  const sources =
    input && named.length === 0 ? [] : discover({ paths: named, global: global || isAtHome, as }, context);
  if (input)
    sources.push({
      ...plainNote('pasted'),
      file: STANDARD_INPUT,
      input,
      format: as ?? 'note',
      isDeclared: Boolean(as),
      global,
    });

  const read = (list: Source[]): Reading[] =>
    list.flatMap((source, index) => {
      progress?.('Reading', index, list.length);
      return readSource(source, context) ?? [];
    });
  const readings = read(sources);
  // An AGENTS.md that a named file imports or links to comes with it.
  const shared = readings
    .flatMap((reading) => importsAgentsFile(reading) ?? [])
    .filter((file) => !sources.some((source) => source.file === file));
  return shared.length > 0 ? [...readings, ...read(discover({ paths: shared }, context))] : readings;
}

/** The repository may be named through a link to it, or to a folder above it. */
function located(path: string, root: string): string {
  const real = join(realPath(dirname(path)), basename(path));
  return !isInside(root, path) && isInside(root, real) ? real : path;
}
