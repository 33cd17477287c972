import type { Command } from 'commander';

export function registerDeliver(_program: Command): void {}
