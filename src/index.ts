export { type BuildOptions, type BuildReport, build } from './build/build.js';
export { type CheckReport, check } from './build/check.js';
export { type Explanation, explain } from './build/explain.js';
export { type Finding, FindingError, type Severity } from './core/findings.js';
