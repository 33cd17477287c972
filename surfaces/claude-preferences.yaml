description: The instructions of a Claude.ai account
kind: chat
select: {scope: global}
forms: {always: instructions}
outputs:
  instructions: {path: instructions.txt, template: plain, root: true}
limits:
  # No limit is stated for an account. This is the one for an organization's instructions.
  length: {of: instructions, max: 3000, unit: characters, level: warning, source: "https://support.claude.com/en/articles/14546867", checked: 2026-12-25, evidence: unverified}
deliver: Paste it in Claude.ai's settings, under Instructions for Claude.
