/** Which of the two skills folders each tool reads. */
export const TOOLS: Record<string, readonly ('claude' | 'shared')[]> = {
  'claude-code': ['claude'],
  codex: ['shared'],
  gemini: ['shared'],
  cursor: ['claude', 'shared'],
  copilot: ['claude', 'shared'],
};

export const DEFAULT_TOOLS = ['claude-code'];

/** One folder if every tool reads it, because a tool that reads both may list each skill twice. */
export function fewestFolders(tools: readonly string[]): ('claude' | 'shared')[] {
  const both = ['claude', 'shared'] as const;
  const common = both.find((folder) => tools.every((tool) => TOOLS[tool]?.includes(folder)));
  return common ? [common] : [...both];
}
