import { addTo } from '../../core/groups.js';
import { scanMarkdown } from '../../core/markdown.js';
import { count, someOf } from '../../core/text.js';
import type { Entry, Scan } from '../scan.js';

const MIN_WORDS = 3;
/** Two files of one layer may share a phrase by chance. */
const MIN_REPEATED_WORDS = 8;
/** The share of words that two wordings of one rule have in common. */
const MIN_LIKENESS = 0.7;
/** A word in more sentences than this says little, and searching by it is slow. */
const MAX_POSTINGS = 200;

interface Sentence {
  entry: Entry;
  line: number;
  key: string;
  words: Set<string>;
}

type Match = [later: Sentence, earlier: Sentence];

/** Text that one tool gets twice. Findings give lines and never quote, since instructions can hold secrets. */
export function checkRepeats(scan: Scan): void {
  const texts = scan.entries.filter(
    ({ kind, load }) => (kind === 'instructions' || kind === 'rule') && load !== 'none',
  );
  const hasGlobal = texts.some(isGlobal);
  const compared = texts.filter(({ load }) => hasGlobal || load === 'eager');
  if (compared.length < 2) return;
  const global = compared.filter(isGlobal).flatMap(sentencesOf);
  const project = compared.filter((entry) => !isGlobal(entry)).flatMap(sentencesOf);

  const globalByKey = new Map(global.toReversed().map((sentence) => [sentence.key, sentence]));
  const projectKeys = new Set(project.map(({ key }) => key));
  const likest = likenessSearch(global.filter(({ key }) => !projectKeys.has(key)));
  for (const matches of byFilePair(project, ({ key }) => globalByKey.get(key)))
    report(scan, 'rule-copied', matches, 'also in the global');
  for (const matches of byFilePair(project, (sentence) =>
    globalByKey.has(sentence.key) ? undefined : likest(sentence),
  ))
    report(scan, 'rule-drifted', matches, 'worded a little differently in the global');

  for (const layer of [global, project]) {
    const eager = layer.filter(({ entry }) => entry.load === 'eager');
    const first = new Map(eager.toReversed().map((sentence) => [sentence.key, sentence]));
    for (const matches of byFilePair(eager, ({ key }) => first.get(key))) {
      const isWholeFile = matches[0]?.[0].entry.eager === matches[0]?.[1].entry.eager;
      if (isWholeFile || matches.reduce((sum, [{ words }]) => sum + words.size, 0) >= MIN_REPEATED_WORDS)
        report(scan, 'loaded-twice', matches, 'loaded already from');
    }
  }
}

function isGlobal({ layer }: Entry): boolean {
  return layer === 'global' || layer === 'managed';
}

function report(
  scan: Scan,
  code: 'rule-copied' | 'rule-drifted' | 'loaded-twice',
  matches: Match[],
  how: string,
): void {
  const [later, earlier] = matches[0] ?? [];
  if (!later || !earlier) return;
  const lines = [...new Set(matches.map(([{ line }]) => String(line)))];
  const where = lines.length > 1 ? ` (lines ${someOf(lines)})` : '';
  const subject = matches.length > 1 ? `${count(matches.length, 'sentence')} here${where} are` : 'A sentence here is';
  const message = `${subject} ${how} ${scan.show(earlier.entry.path)}:${earlier.line}.`;
  const isTwoSurfaces = [later, earlier].every(({ entry }) => scan.isBuilt(entry.path));
  const hint = '`ace build` installs both. Install one surface for this tool, or join two with `imports` in ace.yaml.';
  scan.report(code, message, {
    file: later.entry.path,
    line: later.line,
    ...(isTwoSurfaces && { hint, severity: 'info' }),
  });
}

function byFilePair(sentences: Sentence[], find: (sentence: Sentence) => Sentence | undefined): Match[][] {
  const pairs = new Map<string, Match[]>();
  for (const sentence of sentences) {
    const other = find(sentence);
    if (!other || other.entry === sentence.entry) continue;
    const pair = `${sentence.entry.path}\0${other.entry.path}`;
    addTo(pairs, pair, [sentence, other]);
  }
  return [...pairs.values()];
}

function likenessSearch(known: Sentence[]): (sentence: Sentence) => Sentence | undefined {
  const postings = new Map<string, Sentence[]>();
  for (const sentence of known) for (const word of sentence.words) addTo(postings, word, sentence);
  return ({ words }) => {
    const shared = new Map<Sentence, number>();
    for (const word of words) {
      const holders = postings.get(word) ?? [];
      if (holders.length <= MAX_POSTINGS) for (const other of holders) shared.set(other, (shared.get(other) ?? 0) + 1);
    }
    let best: Sentence | undefined;
    let least = MIN_LIKENESS;
    for (const [other, common] of shared) {
      const likeness = (2 * common) / (words.size + other.words.size);
      if (likeness >= least && common >= MIN_WORDS) [best, least] = [other, likeness];
    }
    return best;
  };
}

/** The prose of a file, whatever its wrapping, bullets and emphasis. */
function sentencesOf(entry: Entry): Sentence[] {
  const loaded = new Set((entry.load === 'eager' ? entry.eager : entry.lazy)?.split('\n').map((line) => line.trim()));
  const { lines, literal, headings } = scanMarkdown(entry.source ?? '');
  const titles = new Set(headings.map(({ index }) => index));
  const sentences: Sentence[] = [];
  let open: { line: number; words: string[] } | undefined;
  const close = (): void => {
    if (open && open.words.length >= MIN_WORDS)
      sentences.push({ entry, line: open.line, key: open.words.join(' '), words: new Set(open.words) });
    open = undefined;
  };
  for (const [index, line] of lines.entries()) {
    const isNotice = /^\W*(Context version:|Generated by ACE|@\S+$)/.test(line);
    const isProse = line.trim() !== '' && !literal[index] && !titles.has(index) && !isNotice && loaded.has(line.trim());
    const marker = /^\s*([-*+|]|\d+[.)])\s/.exec(line)?.[0] ?? '';
    if (!isProse || marker) close();
    for (const piece of isProse ? line.slice(marker.length).split(/(?<=[.!?])\s+|(?<=。)/) : []) {
      open ??= { line: index + 1, words: [] };
      // Scripts without spaces are compared character by character.
      for (const word of piece.toLowerCase().match(/[\u3040-\u9fff]|[a-z0-9\u00c0-\u1fff\uac00-\ud7a3]+/g) ?? [])
        open.words.push(word);
      if (/[.!?。][*_`]*$/.test(piece.trimEnd())) close();
    }
  }
  close();
  return sentences;
}
