import { basename, dirname } from 'node:path';
import { errorsIn, hasErrors } from '../../core/findings.js';
import { isInside } from '../../core/paths.js';
import { count, someOf } from '../../core/text.js';
import { USER_SURFACE } from '../../import/discover.js';
import type { ImportReport } from '../../import/import.js';
import { NESTED_FOLDER } from '../../source/config.js';
import type { Context } from '../command.js';
import type { Span } from '../terminal.js';
import { showChanges, showDiffs } from './changes.js';

const SHOWN_PARTS = 25;

export function showImport(report: ImportReport, context: Context): void {
  const { applied, differences, takeover, changes, findings } = report;
  const { terminal } = context;
  showDiffs(
    differences.map(({ diff }) => diff),
    context,
  );
  if (changes.length > 0) showParts(report, context);
  else terminal.line(applied && !hasErrors(findings) ? 'Nothing new to import.' : 'Nothing was imported.');
  if (applied && (changes.length > 0 || takeover.length > 0)) showNextStep(report, context);
}

function showParts({ dir, parts, changes, findings }: ImportReport, context: Context): void {
  const { terminal, dryRun } = context;
  const updated = new Set(changes.flatMap(({ action, path }) => (action === 'update' ? path : [])));
  const files = new Set(parts.flatMap(({ from }) => from));
  terminal.line(`${dryRun ? 'Would make' : 'Made'} ${count(parts.length, 'part')} from ${count(files.size, 'file')}:`);
  const shown = dryRun ? parts : parts.slice(0, SHOWN_PARTS);
  const rows = shown.map(({ file, from }): Span[] => {
    const originals = from.map((path) => terminal.path(path));
    return [
      updated.has(file) ? ['yellow', '~'] : ['green', '+'],
      terminal.path(file),
      ['dim', `from ${someOf(originals, 3)}`],
    ];
  });
  terminal.table(rows, { indent: '  ' });
  if (shown.length < parts.length) terminal.line(['dim', `  and ${count(parts.length - shown.length, 'more part')}`]);
  const isListed = ({ action, path }: (typeof changes)[number]): boolean =>
    action === 'create' ? isInside(`${dir}/parts`, path) : parts.some(({ file }) => file === path);
  showChanges(
    changes.filter((change) => !isListed(change)),
    context,
  );

  const skipped = new Set(errorsIn(findings).map(({ file }) => file));
  if (skipped.size > 0)
    terminal.line('\n', ['red', `Skipped ${count(skipped.size, 'file')}`], '; the errors are above.');
}

function showNextStep({ dir, takeover }: ImportReport, { terminal, cwd }: Context): void {
  const top = basename(dir) === NESTED_FOLDER ? dirname(dir) : dir;
  const flag = isInside(top, cwd) ? '' : ` -C ${terminal.path(top)}`;
  const here = takeover.filter((name) => name !== USER_SURFACE);
  terminal.line(
    `\nRun \`ace build${flag}\`.`,
    here.length > 0 ? ` It takes over the originals of ${here.join(', ')}, after a backup.` : '',
  );
  if (takeover.includes(USER_SURFACE))
    terminal.line(`\`ace install ${USER_SURFACE}${flag}\` takes over those in your home folder, after a backup.`);
}
