import { sandbox } from '../support/sandbox.js';

/** A sandbox that is a git repository. */
export function repository(files = {}) {
  const box = sandbox(files);
  box.git('init -q');
  return box;
}

/** Each item's `load`, by its path from the repository or the home. */
export function loads(box, report) {
  const short = (path) => path.replace(`${box.dir}/`, '').replace(box.home, '~').replace(box.base, '..');
  return Object.fromEntries(report.items.map(({ path, load }) => [short(path), load]));
}

export const found = (report, code) => report.findings.filter((finding) => finding.code === code);
export const item = (report, name) => report.items.find((candidate) => candidate.name === name);
