import type { Mapping } from './mapping.js';

// The bundler fills these in for the built-in files, to spare each start from parsing them. The key is a file's whole
// text, so a changed file simply misses.
export const parsedSurfaces = new Map<string, () => Mapping>();
export const compiledTemplates = new Map<string, () => object>();
