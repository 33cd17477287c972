import { execFileSync } from 'node:child_process';

// Tests run the bundled CLI, as users do.
export default function setup() {
  execFileSync(process.execPath, ['scripts/bundle.mjs'], { stdio: 'inherit' });
}
