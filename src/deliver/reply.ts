const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{Extended_Pictographic}]/gu;
const NUMBERED =
  /^[\s>#*_`|[("'“-]*(?:q(?:uestion)?|a(?:nswer)?)?\s*#?(\d{1,4})[*_`"”\\\s]*(?:[.:)\]|]|[-–—]\s)(?!\d\d?\b(?!-))/i;
const STAMP_OR_DENIAL = /\b(?:unknown|not|cannot|unable|\w+n t)\b|\b(\d{4}) (\d\d) (\d\d) v ?(\d+)\b/;

/** Lower-case words with one space between them: what is left without case, quotes and Markdown. */
export function plainWords(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}\p{Extended_Pictographic}]|\uFE0F/gu, ' ')
    .replace(UNSPACED, ' $& ')
    .replace(/ +/g, ' ')
    .trim();
}

/** Whether `words`, which are plain, hold the phrase as whole words. */
export function holds(words: string, phrase: string): boolean {
  return ` ${words} `.includes(` ${plainWords(phrase)} `);
}

/** The first stamp in plain words, unless the model says before it that it has none. */
export function stampAmong(words: string): string | undefined {
  const [, year, month, day, number] = STAMP_OR_DENIAL.exec(words) ?? [];
  return number && `${year}-${month}-${day}-v${Number(number)}`;
}

/**
 * The plain words of a reply, by the name of the question that they answer; the rest are under ''.
 * Many files share one stamp, so a stamp counts only for the question that it is given for.
 */
export function answersByName(reply: string, names: readonly string[]): Map<string, string> {
  const known = names.map((name) => ({ name, words: plainWords(name) })).filter(({ words }) => words !== '');
  known.sort((a, b) => b.words.length - a.words.length);
  const answers = new Map<string, string>();
  let current = '';
  let awaitsAnswer = false;
  for (const line of reply.split('\n')) {
    if (line.trim() === '') {
      if (!awaitsAnswer) current = '';
      continue;
    }
    const [marker = '', number] = NUMBERED.exec(line) ?? [];
    const text = plainWords(line.slice(marker.length));
    const numbered = names[Number(number) - 1];
    const leads = (words: string): boolean => `${text} `.startsWith(`${words} `);
    // A name outranks a number, which shifts when a part is added between the prompt and the check.
    const leader = known.find(({ words }) => leads(words));
    const isSameName = numbered !== undefined && plainWords(numbered) === leader?.words;
    const mentioned = (): string | undefined => known.find(({ words }) => ` ${text} `.includes(` ${words} `))?.name;
    current = (isSameName ? numbered : leader?.name) ?? numbered ?? mentioned() ?? (number ? '' : current);
    answers.set(current, `${answers.get(current) ?? ''} ${text}`);
    awaitsAnswer = text === (leader?.words ?? '') || /[?:)][\s*_`"]*$/.test(line);
  }
  return answers;
}
