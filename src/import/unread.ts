import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Finding } from '../core/findings.js';
import { mappingOf } from '../core/mapping.js';
import { follow, lstat } from '../core/paths.js';
import { someOf } from '../core/text.js';
import { namesIn } from '../library/files.js';
import type { Layer } from '../library/layer.js';
import { readManifests } from '../library/manifest.js';
import { finding } from './codes.js';
import { readData } from './read/servers.js';

/** At the top of a repository: the files of tools without a surface, and root files with a misspelt name. */
const OTHER_TOOLS =
  /^(\.(clinerules|roo|roorules|kiro|junie|continue|amazonq|augment|augment-guidelines|trae|kilocode|goosehints|rules)|(WARP|AGENT|QWEN|CRUSH)\.md|([Cc]laude|[Aa]gents|[Gg]emini)\.md)$/;
const USER_EXTRAS = [
  '.codex/config.toml',
  '.codex/prompts',
  '.cursor/agents',
  '.cursor/commands',
  '.gemini/agents',
  '.gemini/commands',
];
const USER_SERVERS = ['.cursor/mcp.json', '.gemini/settings.json', '.codeium/windsurf/mcp_config.json'];

/** Names the context at the top of a repository that a search does not read. */
export function reportOtherTools(folder: string, findings: Finding[]): void {
  const names = namesIn(folder).filter((name) => OTHER_TOOLS.test(name));
  const message = `ACE has no surface that reads ${names.join(', ')}.`;
  const hint = 'To import its text all the same, name it: `ace import PATH --as note`.';
  if (names.length > 0) findings.push(finding('import-passed-over', message, { file: folder, hint }));
}

/** Names what the user's layer holds that no surface could put back. */
export function reportUserExtras({ folder, serversFile }: Layer, findings: Finding[]): void {
  const inHome = (paths: string[]): string[] => paths.map((path) => join(homedir(), path));
  for (const file of [join(folder, 'output-styles'), ...inHome(USER_EXTRAS)].filter(lstat))
    findings.push(finding('import-unsupported', 'ACE has no user-level surface for this.', { file }));

  const linked = new Set(readManifests(folder, []).flatMap(({ kind, name }) => (kind === 'mcp' ? name : [])));
  for (const file of [serversFile, ...inHome(USER_SERVERS)]) {
    // Claude Code keeps its history in the same file, which can outgrow what `readText` takes.
    const text = follow(file)?.isFile() ? readFileSync(file, 'utf8') : '';
    const servers = Object.keys(mappingOf(readData(file, text, [])?.mcpServers));
    const names = servers.filter((name) => file !== serversFile || !linked.has(name));
    const message = `ACE does not import user-level MCP servers: ${someOf(names)}.`;
    if (names.length > 0) findings.push(finding('import-unsupported', message, { file }));
  }
}
