// The bundler fills these in for the built-in files, to spare each start from parsing and checking them. A key is made
// from the whole input, so a changed file simply misses.
export const surfaceData = new Map<string, string>();
export const compiledTemplates = new Map<string, () => object>();
