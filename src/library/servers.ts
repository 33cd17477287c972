import type { Finding } from '../core/findings.js';
import { isMapping, type Mapping } from '../core/mapping.js';
import { literalSecrets, type McpServer } from '../core/mcp-server.js';
import { readText } from '../core/text.js';
import { parseYaml } from '../core/yaml.js';
import { finding } from './codes.js';
import type { Item } from './library.js';

/** Reads a library's server, in YAML or JSON, into the shape that Claude Code takes. */
export function readServer({ name, path: file }: Item, findings: Finding[]): McpServer | undefined {
  const text = readText(file, findings);
  const yaml = text === undefined ? undefined : parseYaml(text, file, findings);
  if (!yaml) return undefined;
  // A server's own instructions usually give it wrapped like this.
  const wrapped = isMapping(yaml.data.mcpServers) ? yaml.data.mcpServers[name] : undefined;
  const given = Object.entries(isMapping(wrapped) ? wrapped : yaml.data).filter(([, value]) => value !== null);
  const server: Mapping = Object.fromEntries(given);

  const before = findings.length;
  const wrong = (key: string, message: string): void =>
    void findings.push(finding('library-server', message, { file, line: yaml.lineOf(key) }));
  const isScalar = (value: unknown): boolean => typeof value !== 'object';
  if ((server.command === undefined) === (server.url === undefined))
    wrong('url', 'A server has either a `command` or a `url`.');
  for (const [key, value] of given) {
    if (['command', 'url', 'type'].includes(key) && (typeof value !== 'string' || value === ''))
      wrong(key, `\`${key}\` must be text.`);
    if (key === 'args') {
      if ([value].flat().every(isScalar)) server.args = [value].flat().map(String);
      else wrong(key, '`args` must be a list of text.');
    }
    if (key !== 'env' && key !== 'headers') continue;
    if (!isMapping(value) || !Object.values(value).every(isScalar)) wrong(key, `\`${key}\` must map names to text.`);
    else server[key] = Object.fromEntries(Object.entries(value).map(([field, each]) => [field, String(each)]));
  }
  if (findings.length > before) return undefined;

  const secrets = literalSecrets(server);
  if (secrets.length > 0) {
    const message = `${secrets.join(', ')} seems to hold a secret, which linking copies into .mcp.json.`;
    findings.push(
      finding('library-secret', message, { file, line: yaml.lineOf(...(secrets[0]?.split(/[.[\]]/) ?? [])) }),
    );
  }
  // Claude Code skips a `url` that has no `type`.
  return server.url ? { type: 'http', ...server } : server;
}
