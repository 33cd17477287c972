import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';

// `<|endoftext|>` in a person's file is plain text.
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function tokensIn(text: string): number {
  return text === '' ? 0 : countTokens(text, AS_PLAIN_TEXT);
}
