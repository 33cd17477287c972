import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../files.mjs';

const HEADERS = [
  (index) => `description: Rule ${index}\nglobs: packages/p${index}/**/*.{ts,tsx}\nalwaysApply: false`,
  (index) => `description: Use when working on feature ${index}\nalwaysApply: false`,
  () => 'alwaysApply: true',
  () => 'alwaysApply: false',
];

export default function measure({ dir, ace, time }) {
  const [few, many] = [100, 1000].map((total) => {
    const root = join(dir, String(total));
    for (let index = 0; index < total; index++) {
      const lines = Array.from(
        { length: 30 },
        (_, line) => `- In area ${index}, keep check ${line} small and named.\n`,
      );
      const text = `---\n${HEADERS[index % HEADERS.length](index)}\n---\n# Rule ${index}\n\n${lines.join('')}`;
      write(join(root, `.cursor/rules/rule-${index}.mdc`), text);
    }
    const before = () => {
      for (const name of ['parts', 'ace.yaml', '.ace-state'])
        rmSync(join(root, name), { recursive: true, force: true });
    };
    return time(() => ace(['import'], root), { before, runs: 5 });
  });
  return [
    { name: 'import, 100 rules', seconds: few },
    { name: 'import, 1,000 rules', seconds: many, ratio: many / few, limit: 12, of: '100 rules' },
  ];
}
