import { posix } from 'node:path';

export type Format =
  | 'root'
  | 'rule'
  | 'skill'
  | 'archive'
  | 'agent'
  | 'command'
  | 'servers'
  | 'settings'
  | 'unsupported'
  | 'memory'
  | 'note';

export interface Recognised {
  format: Format;
  /** The surface whose tool reads this format. */
  tool?: string;
  /** Set for the source files of another generator. */
  manager?: 'rulesync' | 'ruler';
  name: string;
  /** The subdirectory that it applies to. */
  dir: string;
  personal: boolean;
  /** Whether the path is one at which its tool looks. */
  isInPlace: boolean;
  /** Of two copies, the one with the lower rank leads. */
  rank: number;
}

/** A path pattern, in which `*` is the name and `**` a name with folders; its format; its tool or generator. */
type Row = readonly [string, Format, string?];

const IN_ANY_FOLDER: Row[] = [
  ['.rulesync/rules/**.md', 'rule', 'rulesync'],
  ['.rulesync/skills/*/SKILL.md', 'skill', 'rulesync'],
  ['.rulesync/subagents/**.md', 'agent', 'rulesync'],
  ['.rulesync/commands/**.md', 'command', 'rulesync'],
  ['.rulesync/.?mcp.jsonc?', 'servers', 'rulesync'],
  ['.rulesync/(hooks.jsonc?|permissions.jsonc?|.aiignore|checks/**)', 'unsupported'],
  ['rulesync.jsonc', 'settings', 'rulesync'],
  ['.ruler/(AGENTS|instructions).md', 'rule', 'ruler'],
  ['.ruler/skills/([^/]+/)?*/SKILL.md', 'skill', 'ruler'],
  ['.ruler/agents/**.md', 'agent', 'ruler'],
  ['.ruler/**.md', 'rule', 'ruler'],
  ['.ruler/(ruler.toml|mcp.json)', 'servers', 'ruler'],
  ['(.claude/)?CLAUDE(.local)?.md', 'root', 'claude-code'],
  ['AGENTS.md', 'root', 'agents-md'],
  ['GEMINI.md', 'root', 'gemini'],
  ['.cursorrules', 'root', 'cursorrules'],
  ['.windsurfrules', 'root', 'windsurf'],
  ['.claude/rules/**.md', 'rule', 'claude-code'],
  ['.cursor/rules/**/RULE.md', 'rule', 'cursor'],
  ['.cursor/rules/**.mdc?', 'rule', 'cursor'],
  ['.(devin|windsurf)/rules/**.md', 'rule', 'windsurf'],
  ['.claude/skills/*/SKILL.md', 'skill', 'claude-code'],
  ['.(agents|codex)/skills/([^/]+/)?*/SKILL.md', 'skill', 'agents-md'],
  ['.cursor/skills/([^/]+/)?*/SKILL.md', 'skill', 'cursor'],
  ['AGENTS.override.md', 'unsupported'],
];

const AT_THE_TOP: Row[] = [
  ['.github/copilot-instructions.md', 'root', 'copilot'],
  ['.github/instructions/**.instructions.md', 'rule', 'copilot'],
  ['.github/skills/*/SKILL.md', 'skill', 'copilot'],
  ['.gemini/skills/*/SKILL.md', 'skill', 'gemini'],
  ['.(devin|windsurf)/skills/*/SKILL.md', 'skill', 'windsurf'],
  ['.claude/agents/**.md', 'agent', 'claude-code'],
  ['.cursor/agents/*.md', 'agent', 'cursor'],
  ['.github/agents/*(.agent)?.md', 'agent', 'copilot'],
  ['.gemini/agents/*.md', 'agent', 'gemini'],
  ['.claude/commands/**.md', 'command', 'claude-code'],
  ['.cursor/commands/*.md', 'command', 'cursor'],
  ['.github/prompts/*.prompt.md', 'command', 'copilot'],
  ['.gemini/commands/**.toml', 'command', 'gemini'],
  ['.(devin|windsurf)/workflows/*.md', 'command', 'windsurf'],
  ['.mcp.json', 'servers', 'claude-code'],
  ['.cursor/mcp.json', 'servers', 'cursor'],
  ['.vscode/mcp.json', 'servers', 'copilot'],
  ['.gemini/settings.json', 'servers', 'gemini'],
  ['.claude/settings(.local)?.json', 'settings'],
  ['(.cursor/(hooks|cli).json|.cursorignore|.(devin|windsurf)/hooks.json)', 'unsupported'],
  ['(.github/(hooks|chatmodes)|.claude/output-styles|.codex/(agents|rules))/**', 'unsupported'],
  ['.codex/(config.toml|hooks.json)', 'unsupported'],
];

/** Files away from their tool's folder, known by their name or their folder's. */
const LOOSE: Row[] = [
  ['*/SKILL.md', 'skill'],
  ['*.SKILL.md', 'skill'],
  ['*.(zip|skill)', 'archive'],
  ['*.mdc', 'rule', 'cursor'],
  ['*.instructions.md', 'rule', 'copilot'],
  ['*.prompt.md', 'command', 'copilot'],
  ['*.agent.md', 'agent', 'copilot'],
  ['copilot-instructions.md', 'root', 'copilot'],
  ['[^/]+.cursorrules', 'root', 'cursorrules'],
  ['(sub)?agents/*.md', 'agent'],
  ['commands/*.md', 'command'],
  ['(.?mcp|claude_desktop_config).jsonc?', 'servers'],
  ['(?=[^/]{0,40}[Mm]emor(y|ies))*.txt', 'memory'],
  ['*.(md|MD|markdown|mdx)', 'note'],
];

const PATTERNS = [...IN_ANY_FOLDER, ...AT_THE_TOP, ...LOOSE].map((row) => {
  const pattern = row[0]
    .replaceAll('.', '\\.')
    .replace(/\*\*?/, (stars) => (stars === '*' ? '(?<name>[^/]+?)' : '(?<name>.+?)'));
  return { row, pattern: new RegExp(`(?:^|/)${pattern}$`) };
});

/** Dot folders that hold a tool's files. */
export const TOOL_FOLDER = /^\.(claude|cursor|agents|codex|gemini|github|vscode|devin|windsurf|rulesync|ruler)$/;

/** What a file is, from its `/`-separated path below a repository or any other folder. */
export function recognise(path: string): Recognised | undefined {
  for (const [rank, { row, pattern }] of PATTERNS.entries()) {
    const match = pattern.exec(path);
    if (!match) continue;
    const [, format, owner] = row;
    const dir = path.slice(0, match.index);
    const isNested = IN_ANY_FOLDER.includes(row);
    // A rule or command may well be called AGENTS.md.
    if (isNested && format === 'root' && dir.split('/').some((folder) => TOOL_FOLDER.test(folder))) continue;
    const name = match.groups?.name ?? 'instructions';
    return {
      format,
      ...(owner === 'rulesync' || owner === 'ruler' ? { manager: owner } : { tool: owner }),
      name: name.replace(/\.local$/i, ''),
      dir: isNested ? dir : '',
      personal: format !== 'skill' && /\.local\./i.test(posix.basename(path)),
      isInPlace: isNested || (AT_THE_TOP.includes(row) && dir === ''),
      rank,
    };
  }
  return undefined;
}

/** A file that no pattern knows. Its text never leads another copy. */
export function plainNote(name: string, personal = false): Recognised {
  return { format: 'note', name, dir: '', personal, isInPlace: false, rank: PATTERNS.length };
}

/** Other generators' names for the tools. */
export const TARGETS: Record<string, string> = {
  claude: 'claude-code',
  claudecode: 'claude-code',
  agentsmd: 'agents-md',
  codex: 'agents-md',
  codexcli: 'agents-md',
  warp: 'agents-md',
  cursor: 'cursor',
  copilot: 'copilot',
  geminicli: 'gemini',
  'gemini-cli': 'gemini',
  windsurf: 'windsurf',
  devin: 'windsurf',
};
