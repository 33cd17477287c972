import { tokenOffset } from '../core/mcp-server.js';

const HIDDEN = '[hidden]';
const LABELLED =
  /((?:token|secret|passw(?:or)?d|key|credentials?)["']?(?:=|: )["']?|--[\w-]*(?:token|secret|password|key) |\bBearer |authorization: (?:Basic |token )|:\/\/[^\s/:@]+:(?=[^\s/@]+@)|-u [^\s:]+:)[^\s"'&@),*]{4,}/gi;

/** Findings quote deny rules, globs and headings, and people do paste secrets into those. */
export function withoutSecrets(text: string): string {
  const rest = text.replace(LABELLED, `$1${HIDDEN}`);
  return rest.replace(/[\w-]{20,}/g, (word) => (tokenOffset(word) === -1 ? word : HIDDEN));
}
