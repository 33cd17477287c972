import matter from 'gray-matter';
import { finding } from './codes.js';
import type { Finding } from './findings.js';
import type { Mapping } from './mapping.js';
import { lineAt } from './text.js';
import { parseYaml, stringifyYaml, type YamlMapping } from './yaml.js';

export interface MarkdownFile extends YamlMapping {
  body: string;
  /** The file's line on which the body starts. */
  bodyLine: number;
  /** A title that stood above the frontmatter. Tools ignore such frontmatter; ACE reads it. */
  preamble: string;
}

const DELIMITER = /^---[ \t]*$/m;
const KEY_LINE = /^[\w-]+[ \t]*:(\s|$)/;
const FAMILIAR_KEY =
  /^(name|title|description|when|paths|globs|alwaysApply|applyTo|trigger|surfaces|exclude|tags|scope|order|priority|memory|canary|manual|dir|template)[ \t]*:/im;
const MAX_PREAMBLE_LINES = 5;

/** Splits text from `decodeText` into frontmatter and body. Never runs code. */
export function parseMarkdown(text: string, file: string, findings: Finding[]): MarkdownFile | undefined {
  const plain: MarkdownFile = { data: {}, lineOf: () => 1, body: text, bodyLine: 1, preamble: '' };
  const opening = /^---(?!-)(.*)\n?/m.exec(text);
  if (!opening) return plain;
  const preamble = text.slice(0, opening.index).trim();
  const line = lineAt(text, opening.index);
  const rest = text.slice(opening.index + opening[0].length);
  const closing = DELIMITER.exec(rest);
  const header = rest.slice(0, closing?.index);
  const firstEntry = header.split('\n').find((row) => !/^\s*(#|$)/.test(row));
  const language = opening[1]?.trim() ?? '';

  if (preamble) {
    const isTitle = preamble.split('\n').length <= MAX_PREAMBLE_LINES && !/```|~~~|<!--/.test(preamble);
    if (!isTitle || language || !closing || !KEY_LINE.test(header) || !FAMILIAR_KEY.test(header)) return plain;
  } else if (language && !/^ya?ml$/i.test(language)) {
    if (!/^\w+$/.test(language)) return plain;
    findings.push(
      finding('frontmatter-language', `Frontmatter in \`${language}\` is not read or run.`, { file, line }),
    );
    return undefined;
  } else if (firstEntry === undefined ? /^\s*\n#/.test(header) : !/^\s*[^\s:]+[ \t]*:|^\s*\{/.test(firstEntry)) {
    // Prose under a horizontal rule, unless it is a header with a slip on its first line.
    if (!closing || !FAMILIAR_KEY.test(header)) return plain;
  }
  if (!closing) {
    findings.push(finding('frontmatter-unclosed', 'The frontmatter that opens here is never closed.', { file, line }));
    return undefined;
  }

  const yaml = parseHeader(header, (source) => parseYaml(source, file, findings, line));
  const body = rest.slice(closing.index + closing[0].length + 1);
  return yaml && { ...yaml, body, bodyLine: line + header.split('\n').length + 1, preamble };
}

function parseHeader(header: string, parse: (source: string) => YamlMapping | undefined): YamlMapping | undefined {
  let result: YamlMapping | undefined = { data: {}, lineOf: () => 1 };
  const yaml = (source: string): object => {
    result = parse(source);
    return result?.data ?? {};
  };
  const javascript = (): never => {
    throw new Error('Frontmatter never runs code.');
  };
  // gray-matter closes at any line that starts with `---`, so it gets a closing mark that text cannot hold.
  matter(`---\n${header}\0`, { engines: { yaml, javascript }, delimiters: ['---', '\0'] });
  return result;
}

/** The inverse of `parseMarkdown`. Keys whose value is undefined are left out. */
export function stringifyMarkdown(data: Mapping, body: string): string {
  if (Object.values(data).some((value) => value !== undefined)) return `---\n${stringifyYaml(data)}---\n${body}`;
  // An empty header keeps a leading rule in the body from being read as frontmatter.
  return parseMarkdown(body, '', [])?.body === body ? body : `---\n---\n${body}`;
}
