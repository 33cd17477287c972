description: Windsurf, now Devin Desktop
forms: {always: always, paths: paths, topic: topic, manual: manual, skill: skill, command: workflow}
outputs:
  always: {path: ".devin/rules/{name}.md", fields: {trigger: always_on, description: $description}}
  paths: {path: ".devin/rules/{name}.md", bare: globs, fields: {trigger: glob, description: $description, globs: $globs}}
  topic: {path: ".devin/rules/{name}.md", fields: {trigger: model_decision, description: $trigger}}
  manual: {path: ".devin/rules/{name}.md", fields: {trigger: manual, description: $description}}
  skill:
    path: ".devin/skills/{name}/SKILL.md"
    format: skill
    fields: {name: $name, description: $trigger}
    keys: [license, compatibility, metadata]
  workflow: {path: ".devin/workflows/{name}.md", fields: {description: $description}, unsupported: ["$ARGUMENTS[", " !`", "\n!`"]}
limits:
  rule-length: {of: [always, paths, topic, manual], max: 12000, unit: characters, source: "https://docs.devin.ai/desktop/cascade/memories", checked: 2026-12-25, evidence: unverified}
install: {to: repository}
