description: Claude Code, in a repository
forms: {always: root, paths: rule, topic: skill, manual: skill, skill: skill, agent: agent, command: command, mcp: servers}
personal: {always: local, paths: local-rule, topic: local-file, manual: local-file, agent: local-agent}
outputs:
  root: {path: "{dir}/CLAUDE.md", root: true, alternatives: .claude/CLAUDE.md, import: "@{path}"}
  rule: {path: ".claude/rules/{id}.md", fields: {paths: $paths}}
  skill:
    path: "{dir}/.claude/skills/{name}/SKILL.md"
    format: skill
    fields: {name: $name, description: $trigger, disable-model-invocation: $manual}
    keys: all
  agent: {path: ".claude/agents/{id}.md", fields: {name: $name, description: $trigger}, keys: all}
  command: {path: ".claude/commands/{id}.md", fields: {description: $description, disable-model-invocation: $manual}, keys: all}
  servers:
    path: .mcp.json
    format: mcp
    keys: all
    mcp: {variable: "${NAME}", defaults: true, transports: {stdio: {}, http: {type: http}, sse: {type: sse}, ws: {type: ws}}}
  local: {path: "{dir}/CLAUDE.local.md", root: true}
  local-rule: {path: ".claude/rules/{id}.local.md", fields: {paths: $paths}}
  local-file: {path: ".context/{id}.local.md", listedIn: local}
  local-agent: {path: ".claude/agents/{id}.local.md", fields: {name: $name, description: $trigger}, keys: all}
limits:
  root-lines: {of: root, max: 200, unit: lines, level: warning, source: "https://code.claude.com/docs/en/memory", checked: 2026-12-25, evidence: documented}
  root-bytes: {of: root, max: 4194304, unit: bytes, level: warning, why: Claude Code skips a larger file., source: "https://code.claude.com/docs/en/memory", checked: 2026-12-25, evidence: documented}
  description: {of: skill, field: description, max: 1536, unit: characters, level: warning, why: The skill listing cuts the rest., source: "https://code.claude.com/docs/en/skills", checked: 2026-12-25, evidence: observed}
install: {to: repository}
notLoaded: Start a new session in this repository; `ace audit` shows what loads from there, and why not.
