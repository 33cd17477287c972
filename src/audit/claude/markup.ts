import type { Node } from 'commonmark';

export interface Markup {
  /** The text that is sent: without block comments. */
  text: string;
  /** Each `@path`, as typed. */
  imports: string[];
}

const COMMENT = /<!--[\s\S]*?-->/g;

export async function readMarkup(body: string): Promise<Markup> {
  if (!/(?<![a-z0-9])@|<!--/i.test(body)) return { text: body.trim(), imports: [] };
  const { Parser } = await import('commonmark');
  const lines: (string | undefined)[] = body.split(/\r|\n/);
  const sourceOf = ({ sourcepos: [[first], [last]] }: Node): string => lines.slice(first - 1, last).join('\n');
  const prose: string[] = [];
  const walker = new Parser().parse(body).walker();

  for (let step = walker.next(); step; step = walker.next()) {
    const { node, entering } = step;
    // The parser splits text at punctuation; any other node ends a word.
    prose.push(node.type === 'text' ? (node.literal ?? '') : '\n');
    if (!entering) continue;
    if (node.type === 'image') walker.resumeAt(node, false);
    // In a list item the client also scans the raw text, code spans included.
    if (node.type === 'paragraph' && node.parent?.type === 'item') prose.push(sourceOf(node), '\n');
    if (node.type !== 'html_block' || !/^\s*<!--[\s\S]*-->/.test(node.literal ?? '')) continue;
    const rest = (node.literal ?? '').replace(COMMENT, '');
    prose.push(rest, '\n');
    if (node.parent?.type !== 'document') continue;
    const [[first], [last]] = node.sourcepos;
    lines.fill(undefined, first - 1, last);
    if (rest.trim()) lines[first - 1] = rest;
  }

  const escaped = new Set([...body.matchAll(/\\@(\S+)/g)].map((match) => match[1]));
  const imports = [...prose.join('').matchAll(/(?:^|\s)@((?:[^\s\\]|\\ )+)/g)]
    .filter(([, typed]) => !escaped.has(typed) || body.split(`@${typed}`).length > 2)
    .map(([, typed = '']) => typed.replace(/#.*/, '').replaceAll('\\ ', ' '))
    .filter((path) => /^([\w.-]|~\/|\/.)/.test(path));
  const text = lines.filter((line) => line !== undefined).join('\n');
  return { text: text.trim(), imports: [...new Set(imports)] };
}
