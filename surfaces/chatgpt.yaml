description: ChatGPT's custom instructions
kind: chat
forms: {always: instructions}
outputs:
  instructions: {path: instructions.txt, template: plain, root: true}
limits:
  length: {of: instructions, max: 1500, unit: characters, why: "Plans above Free and Go take 5,000.", source: "https://help.openai.com/en/articles/8096356", checked: 2026-12-25, evidence: documented}
deliver: Paste it in ChatGPT, under Settings > Personalization > Custom instructions.
