import { readBytes } from '../core/files.js';
import type { Finding } from '../core/findings.js';
import { rememberedWithFindings, unrecorded } from '../core/record.js';
import { rememberedLines } from '../core/yaml.js';
import type { Part, Resource } from './part.js';

/** The part that `read` gives, without reading it if none of its files has changed since the last build. */
export function rememberedPart(
  file: string,
  findings: Finding[],
  read: (findings: Finding[]) => Part | undefined,
): Part | undefined {
  let fresh: Part | undefined;
  const stored = rememberedWithFindings(`part ${file}`, findings, (found) => {
    fresh = read(found);
    return fresh && { ...fresh, lineOf: undefined, resources: fresh.resources.map(({ content, ...rest }) => rest) };
  });
  if (fresh || !stored) return fresh;
  const lineOf = rememberedLines(
    stored.head,
    onDemand(() => read([])),
  );
  return { ...stored, isUnchanged: true, lineOf, resources: stored.resources.map(unreadResource) };
}

function unreadResource(stored: Omit<Resource, 'content'>): Resource {
  const read = onDemand(() => readBytes(stored.file ?? ''));
  return {
    ...stored,
    get content(): Buffer {
      return read();
    },
  };
}

/** The part's own result covers what this reads, so nothing more is noted. */
function onDemand<Value>(read: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    value ??= unrecorded(read);
    return value;
  };
}
