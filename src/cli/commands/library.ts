import type { Command } from 'commander';

export function registerLibrary(_program: Command): void {}
