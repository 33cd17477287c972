/** Which of the two skills folders each tool reads. */
export const TOOLS: Record<string, readonly ('claude' | 'shared')[]> = {
  'claude-code': ['claude'],
  codex: ['shared'],
  gemini: ['shared'],
  cursor: ['claude', 'shared'],
  copilot: ['claude', 'shared'],
};

export const DEFAULT_TOOLS = ['claude-code'];

/** Claude Code keeps these folders of `skills/` for itself. */
export const RESERVED = ['synced', 'anthropic-skills'];
/** Claude Code's built-in skills that a person may replace, but a repository may not. */
export const PROTECTED = /^(claude-api|workflow-authoring)$/i;
/** Claude Code cuts a skill's description here. */
export const MAX_DESCRIPTION = 1536;

/** One folder if every tool reads it, because a tool that reads both may list each skill twice. */
export function fewestFolders(tools: readonly string[]): ('claude' | 'shared')[] {
  const both = ['claude', 'shared'] as const;
  const common = both.find((folder) => tools.every((tool) => TOOLS[tool]?.includes(folder)));
  return common ? [common] : [...both];
}
