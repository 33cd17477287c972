import { hash } from 'node:crypto';

export function hashOf(content: Buffer | string): string {
  return hash('sha256', content).slice(0, 20);
}
