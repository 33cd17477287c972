description: GitHub Copilot
forms: {always: root, paths: rule, topic: skill, manual: prompt, skill: skill, agent: agent, command: prompt, mcp: servers}
personal: {paths: local-rule}
outputs:
  root: {path: .github/copilot-instructions.md, root: true}
  rule: {path: ".github/instructions/{name}.instructions.md", fields: {description: $description, applyTo: $globs}}
  local-rule: {path: ".github/instructions/{name}.local.instructions.md", fields: {description: $description, applyTo: $globs}}
  skill:
    path: ".github/skills/{name}/SKILL.md"
    format: skill
    fields: {name: $name, description: $trigger, disable-model-invocation: $manual}
    keys: [license, compatibility, metadata, disable-model-invocation]
  agent:
    path: ".github/agents/{name}.agent.md"
    fields: {name: $name, description: $trigger}
    restricting: [tools, disallowedTools]
  prompt:
    path: ".github/prompts/{name}.prompt.md"
    fields: {description: $description}
    keys: [argument-hint]
    replace: {$ARGUMENTS: "${input:arguments}"}
    unsupported: ["$ARGUMENTS[", " !`", "\n!`"]
  servers:
    path: .vscode/mcp.json
    format: mcp
    mcp: {parent: servers, variable: "${env:NAME}", transports: {stdio: {type: stdio}, http: {type: http}, sse: {type: sse}}}
install: {to: repository}
