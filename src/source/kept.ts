import { posix } from 'node:path';

/** Where a part stands as a person typed it, on one surface. */
export interface Kept {
  file: string;
  typed?: string;
  mark?: string;
  header?: boolean;
}

/** Stands for the part's body in `typed`. */
export const BODY = '$body';

/** The folder that the relative links of an imported part start from. */
export function homeOf({ settings }: { settings: { kept?: Record<string, Kept> } }): string | undefined {
  const [first] = Object.values(settings.kept ?? {});
  return first && posix.dirname(first.file).replace(/^\.$/, '');
}
