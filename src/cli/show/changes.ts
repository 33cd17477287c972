import { count } from '../../core/text.js';
import type { ChangeSummary } from '../../sync/types.js';
import type { Context } from '../command.js';
import type { Span } from '../terminal.js';

const SHOWN = 15;
const MARKS: Record<ChangeSummary['action'], Span> = {
  create: ['green', '+'],
  link: ['green', '+'],
  update: ['yellow', '~'],
  move: ['yellow', '>'],
  remove: ['red', '-'],
};

/** Lists changed files: all of them in a dry run, otherwise the first few. */
export function showChanges(changes: readonly ChangeSummary[], { terminal, dryRun }: Context): void {
  const shown = dryRun || changes.length <= SHOWN + 1 ? changes : changes.slice(0, SHOWN);
  for (const { action, path } of shown) terminal.line('  ', MARKS[action], ` ${terminal.path(path)}`);
  if (shown.length < changes.length)
    terminal.line(['dim', `  and ${count(changes.length - shown.length, 'more file')}`]);
}
