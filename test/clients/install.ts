import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENTS, skipReason } from './machine.js';

// The clients are large and not ours to ship, so they are installed apart from the project's dependencies.
export default function setup() {
  if (skipReason) {
    console.warn(`SKIPPED the real-client tests: ${skipReason}.`);
    return;
  }
  const lock = readFileSync('test/clients/pinned/package-lock.json', 'utf8');
  const marker = join(CLIENTS, 'installed');
  if (existsSync(marker) && readFileSync(marker, 'utf8') === lock) return;
  mkdirSync(CLIENTS, { recursive: true });
  for (const file of ['package.json', 'package-lock.json'])
    copyFileSync(join('test/clients/pinned', file), join(CLIENTS, file));
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: CLIENTS, stdio: 'inherit' });
  writeFileSync(marker, lock);
}
