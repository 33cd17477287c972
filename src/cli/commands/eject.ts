import type { Command } from 'commander';
import { addCommand, respond } from '../command.js';

export function registerEject(program: Command): void {
  addCommand(program, {
    usage: 'eject',
    summary: 'stop using ACE: keep the installed files as plain files, and remove the factory',
    examples: ['ace eject --dry-run', 'ace eject'],
    writes: true,
  }).action(async (_: unknown, command: Command) => {
    const { eject } = await import('../../eject/eject.js');
    const { showEject } = await import('../show/eject.js');
    await respond(command, eject, showEject);
  });
}
