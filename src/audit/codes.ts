import { type Catalog, findingMaker } from '../core/findings.js';

export const codes = {
  'settings-dropped': ['warning', 'Launch from the folder that holds `.claude/settings.json`.'],
  'config-ignored': ['warning', 'Mend the syntax. JSON settings allow no comments and no trailing commas.'],
  'import-dropped': [
    'warning',
    'Launch from a folder that holds the file, move its text into `.claude/rules/`, or approve external imports when Claude Code asks.',
  ],
  'import-missing': ['warning', 'Correct the path, which starts at the importing file, or put it in backticks.'],
  'import-too-deep': ['warning', 'Import the file from one nearer the top of the chain.'],
  'import-not-text': ['warning', 'Rename the file to `.md` or `.txt`.'],
  'rule-link-dropped': ['warning', 'Replace the link with the file, or keep a shared rule in `~/.claude/rules/`.'],
  'rule-globs-ignored': ['warning', 'Rename `globs` to `paths`.'],
  'rule-misplaced': ['warning', 'Give the file the extension that this tool reads.'],
  'instructions-shadowed': ['info', 'Add the line `@AGENTS.md` to CLAUDE.md if Claude Code should read both.'],
  'instructions-oversized': ['warning', 'Move sections that few tasks need into skills, or into rules with `paths`.'],
  'instructions-cut': ['warning', 'Shorten the files, or raise `project_doc_max_bytes` in `~/.codex/config.toml`.'],
  'memory-cut': ['warning', 'Keep MEMORY.md as a short index, and move details into files beside it.'],
  'worktree-loses': ['warning', 'Run `ace link` in this worktree, or commit or copy what it needs.'],
  'listing-over-budget': [
    'warning',
    'Switch off unused skills (see `ace usage`), shorten descriptions, or raise `skillListingBudgetFraction` in the settings.',
  ],
  'description-cut': ['warning', 'Shorten the description, and put the words that should trigger it first.'],
  'metadata-dropped': [
    'warning',
    'Start the file with `---`, close it with `---`, and quote values that hold symbols.',
  ],
  'item-shadowed': ['warning', 'Rename or remove one of the two.'],
  'skill-misplaced': ['warning', 'Move it to `.claude/skills/NAME/SKILL.md`.'],
  'skill-copies': ['info', 'Keep one source, and let `ace build` or a link supply the other folders.'],
  'link-dangling': ['warning', 'Run `ace link` if a manifest names it. Otherwise mend or remove the link.'],
  'link-as-text': ['warning', 'Set `git config core.symlinks true` and check it out again, or run `ace link`.'],
  'manifest-unlinked': ['warning', 'Run `ace link`.'],
  'rule-copied': ['warning', 'Keep the rule in one layer: the global one if it holds in every repository.'],
  'rule-drifted': ['warning', 'Decide which wording is right, and keep it in one layer.'],
  'loaded-twice': ['warning', 'Keep the text in one of the files.'],
  'invisible-unicode': [
    'warning',
    'Remove the characters unless you put them there. The model reads them; people do not.',
  ],
  'text-unreadable': ['warning', 'Make it a readable UTF-8 file of less than 4 MiB.'],
  'search-incomplete': ['info', 'Audit from inside a git repository, or from a deeper folder.'],
  'eager-over-budget': ['error', 'Make the largest eager items lazy, or raise `--max-eager`.'],
  'eager-grew': ['warning', 'Trim what grew, or save a new baseline with `ace audit --json`.'],
  'baseline-invalid': ['error', 'Save a baseline for this tool with `ace audit --json > FILE`.'],
  'usage-no-transcripts': ['info', 'Work with Claude Code in this repository first, or raise `--days`.'],
} as const satisfies Catalog;

export const finding = findingMaker(codes);
export type Code = keyof typeof codes;
