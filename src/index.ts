export type { Finding, Severity } from './core/findings.js';
