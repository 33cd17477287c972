import { expect } from 'vitest';
import { sandbox, skill } from '../support/sandbox.js';

export const releasing = (day = 'Tuesday', answer = 'gooseberry-periscope-57') => `---
when: cutting a release
memory: Releases go out on ${day}.
canary: {question: What is the release word?, answer: ${answer}}
---
# Releasing

Ship on ${day}.
`;

/** A built factory with one standing part, one on a topic and one skill. */
export function factory(files = {}, config = '') {
  const box = sandbox({
    'ace.yaml': `name: acme\n${config}`,
    'parts/style.md': '---\nmemory: [Acme writes TypeScript., Acme indents with spaces.]\n---\n# Style\n\nBe brief.\n',
    'parts/releasing.md': releasing(),
    'parts/skills/review/SKILL.md': skill('review'),
    'parts/skills/review/references/list.md': 'Check the tests.\n',
    ...files,
  });
  succeed(box, 'build');
  return box;
}

export function succeed(box, ...commands) {
  for (const command of commands) {
    const { status, output } = box.ace(command);
    expect(status, output).toBe(0);
  }
}

/** A surface's state, next step, and steps as `action name`. */
export function statusOf(box, name) {
  const [{ state, next, steps }] = box.json(['status', name]).surfaces;
  return { state, next, steps: steps.map((step) => `${step.action} ${step.name.replace(`${box.base}/`, '')}`) };
}
