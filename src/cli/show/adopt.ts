import type { AdoptReport } from '../../adopt/adopt.js';
import { count } from '../../core/text.js';
import type { Context } from '../command.js';
import { showChanges } from './changes.js';
import { showDiffs } from './import.js';

export function showAdopt({ applied, edits, changes }: AdoptReport, context: Context): void {
  const { terminal, dryRun } = context;
  const unsure = edits.filter(({ adopted }) => !adopted);
  showDiffs(
    (dryRun && unsure.length === 0 ? edits : unsure).map(({ diff }) => diff),
    context,
  );
  if (unsure.length > 0 || (!applied && changes.length === 0 && !(dryRun && edits.length === 0))) {
    const others = edits.length > unsure.length && unsure.length > 0;
    terminal.line('Nothing was changed.', others ? ' To adopt the other edited files, name them.' : '');
  } else if (edits.length === 0) terminal.line('No generated file has been edited.');
  else {
    terminal.line(
      `${dryRun ? 'Would adopt' : 'Adopted'} the edits of ${count(edits.length, 'file')}${changes.length > 0 ? ':' : '; the parts have them already.'}`,
    );
    showChanges(changes, context);
    if (!dryRun) terminal.line('\nRun `ace build` to carry them to every surface.');
  }
}
