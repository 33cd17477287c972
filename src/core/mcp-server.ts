/** An MCP server as parts and libraries hold it: Claude Code's shape, with `${VAR}` for variables. */
export interface McpServer {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
  [vendorKey: string]: unknown;
}

const KNOWN_TOKEN =
  /\b(sk-(ant|proj)-[\w-]{16,}|sk-[A-Za-z0-9]{32,}|[sr]k_live_\w{16,}|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|AKIA[A-Z0-9]{16}|AIza[\w-]{35}|npm_[A-Za-z0-9]{36})|-----BEGIN [A-Z ]*PRIVATE KEY-----/g;
const SECRET_NAME =
  /(token|secret|passw(or)?d|api[-_]?key|access[-_]?key|[-_]key|authorization|credentials?|cookie|_pat)$/i;
const PLACEHOLDER = /\$\{|\$[A-Z]|^<.*>$|^(Bearer )?(your|example|changeme)|xxxx|\.\.\.|EXAMPLE/;

/** Where text holds something shaped like a well-known access token, or -1. */
export function tokenOffset(text: string): number {
  return [...text.matchAll(KNOWN_TOKEN)].find(([token]) => !/xxxx|your|example/i.test(token))?.index ?? -1;
}

/** The fields that seem to hold a secret itself and not a variable, such as `env.API_KEY`. Never the values. */
export function literalSecrets(server: McpServer): string[] {
  const isSecret = (name: string, value: string): boolean => {
    const inAddress = /:\/\/[^/\s:@]+:([^/\s@]+)@/.exec(value)?.[1];
    const assigned = [...value.matchAll(/(?:^|[?&])([\w-]+)(?:=|: )([^&]+)/g)].map(
      ([, key = '', text = '']) => [key, text] as const,
    );
    const isLiteral = ([key, text]: readonly [string, string]): boolean =>
      SECRET_NAME.test(key) && text.length >= 6 && !PLACEHOLDER.test(text);
    return (
      tokenOffset(value) !== -1 ||
      (inAddress !== undefined && !PLACEHOLDER.test(inAddress)) ||
      [[name, value] as const, ...assigned].some(isLiteral)
    );
  };
  const args = Array.isArray(server.args) ? server.args.map(String) : [];
  const named = (['env', 'headers'] as const).flatMap((field) =>
    Object.entries(server[field] ?? {}).flatMap(([name, value]) =>
      isSecret(name, String(value)) ? [`${field}.${name}`] : [],
    ),
  );
  const flagged = args.flatMap((arg, index) =>
    isSecret(args[index - 1]?.match(/^-.*/)?.[0] ?? '', arg) ? [`args[${index}]`] : [],
  );
  return [...named, ...flagged, ...(isSecret('', String(server.url ?? '')) ? ['url'] : [])];
}
