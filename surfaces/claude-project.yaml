description: A Claude.ai Project
kind: chat
forms: {always: instructions, paths: knowledge, topic: knowledge, manual: knowledge, skill: knowledge}
outputs:
  instructions: {path: instructions.md, template: bundle, root: true}
  knowledge: {path: "knowledge/{name}.md", listedIn: instructions}
limits:
  context: {of: [instructions, knowledge], per: total, max: 200000, unit: tokens, level: warning, why: "Past the context window, Claude searches the knowledge and no longer reads all of it.", source: "https://support.claude.com/en/articles/11473015", checked: 2026-12-25, evidence: documented}
  file-bytes: {of: knowledge, max: 30000000, unit: bytes, source: "https://support.claude.com/en/articles/8241126", checked: 2026-12-25, evidence: documented}
deliver: Paste instructions.md into the Project's instructions, and add the files in knowledge/ to the Project.
notLoaded: Ask in a chat inside the Project. A large Project is searched, not read whole.
