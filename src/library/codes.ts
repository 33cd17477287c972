import { type Catalog, type Finding, findingMaker } from '../core/findings.js';

export const codes = {
  'manifest-name': ['error', 'Write one plain name a line, as `ace library list` shows it.'],
  'manifest-missing': ['info', 'Run `ace add NAME`, or list names in .claude/skills.manifest.'],
  'name-unknown': ['error', 'Run `ace library list` for the names, or `ace library add` to bring it in.'],
  'name-ambiguous': ['error', 'Say which with `--kind skill`, `--kind agent` or `--kind mcp`.'],
  'library-missing': [
    'error',
    'Run `ace library path DIR`, set ACE_LIBRARY or pass `--library DIR`. To start one, run `ace library add SOURCE` or `ace library migrate`.',
  ],
  'library-overlap': ['error', 'Keep the library apart from every folder that a tool loads skills or subagents from.'],
  'library-unbuilt': ['error', 'Add `library` to `surfaces` in its ace.yaml, and run `ace build` there.'],
  'library-generated': ['error', 'Put it under parts/ in that factory with `ace import`, and run `ace build`.'],
  'library-overridden': ['warning', 'Unset ACE_LIBRARY to use the saved place.'],
  'library-broken': ['warning', 'Mend it in the library, or delete it.'],
  'library-exists': [
    'error',
    'Run `ace library update`, choose another name with `--name`, or add `--force` to replace it after a backup.',
  ],
  'library-edited': ['warning', "Merge by hand, or add `--force` to take the source's version after a backup."],
  'library-server': ['error', 'Give the server a `command`, with `args` and `env`, or a `url`, with `headers`.'],
  'library-secret': ['warning', 'Write `${NAME}` in the library and set NAME in the environment.'],
  'library-link': ['error', 'Replace the link with the file it leads to.'],
  'link-home': ['error', 'Add `--global` for your own layer, or run this in a repository.'],
  'link-flattened': [
    'error',
    'Take it out of git with `git rm`, then run `ace link`, which uses junctions on Windows, or `ace link --copy`.',
  ],
  'link-built': ['error', 'Take the name out with `ace remove`, or give its part an `exclude` and run `ace build`.'],
  'link-tool': ['error', 'Name tools that `ace link --help` lists.'],
  'links-stale': ['error', 'Run `ace link`.'],
  'copy-extra': ['warning', 'Move it into the library, or delete it. Git ignores this folder.'],
  'global-hides': [
    'warning',
    'Rename one, or take the global one out with `ace remove --global` or `ace library migrate`.',
  ],
  'built-in-hides': ['warning', 'Add it to the library under another name, or switch it on with `ace add --global`.'],
  'global-crowded': [
    'info',
    'Keep only what every repository needs. `ace library migrate` and `ace remove --global` take out the rest.',
  ],
  'local-server': ['warning', 'Leave that entry out of your commits, or have git ignore .mcp.json.'],
  'source-unreadable': ['error', 'Name a folder, a zip or `.skill` file, or a git URL that you can clone.'],
  'source-empty': ['error', 'A skill is a folder that holds SKILL.md. Check the source, and `--path` if you gave it.'],
  'source-gone': ['warning', "The library's copy stays. Add it again from its new place to follow that."],
  'copies-differ': [
    'error',
    "Make them the same or delete one, leave the name out with `--skip`, or add `--force` to take Claude Code's copy.",
  ],
  'migrate-left': ['info', 'Nothing to do, unless you want it in the library.'],
  'migrate-installed': [
    'warning',
    'Run the migration in that factory, which knows its own skills and subagents. `--undo` takes one back.',
  ],
  'migrate-servers': ['info', 'Drop each one with `claude mcp remove --scope user NAME`.'],
  'undo-nothing': ['error', 'Only a migration made on this machine can be undone, and only once.'],
  'undo-blocked': ['error', 'Move it away, then run `ace library migrate --undo` again.'],
  'archive-invalid': ['error', 'Download or pack the archive again, or unpack it yourself and name the folder.'],
  'archive-unsafe': ['error', 'Do not trust this archive. Every entry must be a plain file inside its folder.'],
  'archive-too-large': ['error', 'Unpack it yourself, check what it holds, and name the folder.'],
} as const satisfies Catalog;

export const finding = findingMaker(codes);

/** For a command that reports a fault in the library or a manifest, but is not stopped by it. */
export function asWarning(problem: Finding): Finding {
  return problem.severity === 'error' ? { ...problem, severity: 'warning' } : problem;
}
