import { type Catalog, findingMaker } from '../core/findings.js';

export const codes = {
  'manifest-name': ['error', 'Write one plain name a line, as `ace library list` shows it.'],
  'archive-invalid': ['error', 'Download or pack the archive again, or unpack it yourself and name the folder.'],
  'archive-unsafe': ['error', 'Do not trust this archive. Every entry must be a plain file inside its folder.'],
  'archive-too-large': ['error', 'Unpack it yourself, check what it holds, and name the folder.'],
} as const satisfies Catalog;

export const finding = findingMaker(codes);
