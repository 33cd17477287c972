extends: claude-code
description: Claude Code, in every repository
select: {scope: global}
# User-level servers live in ~/.claude.json, which Claude Code rewrites as it runs.
forms: {mcp: null}
personal: {always: local-rule, topic: null, manual: null}
outputs:
  root: {path: CLAUDE.md, alternatives: null, import: null}
  rule: {path: "rules/{id}.md"}
  skill: {path: "skills/{name}/SKILL.md"}
  agent: {path: "agents/{id}.md"}
  command: {path: "commands/{id}.md"}
  local-rule: {path: "rules/{id}.local.md"}
  local-agent: {path: "agents/{id}.local.md"}
  servers: null
  local: null
  local-file: null
install: {to: home, folder: ~/.claude, env: CLAUDE_CONFIG_DIR}
notLoaded: Start a new session; `ace audit` shows what loads, and why not.
