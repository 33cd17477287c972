export interface Heading {
  /** Zero-based line of the heading's text. */
  index: number;
  level: number;
  text: string;
  /** Underlined with `=` or `-` on the next line, not marked with `#`. */
  underlined: boolean;
}

export interface MarkdownScan {
  lines: string[];
  /** For each line: fenced code, or a block comment or raw HTML block, where Markdown means nothing. */
  literal: boolean[];
  headings: Heading[];
  /** A fence or comment that is still open at the end. */
  unclosed?: { index: number; closer: string };
}

interface OpenBlock {
  index: number;
  closer: string;
  ends: RegExp;
  /** The indent of the list item that holds it. A shallower line ends both. */
  within: number;
}

/** Finds the outline line by line, so that a change to a heading leaves every other byte alone. */
export function scanMarkdown(text: string): MarkdownScan {
  const lines = text.split('\n');
  const scan: MarkdownScan = { lines, literal: lines.map(() => false), headings: [] };
  let open: OpenBlock | undefined;
  let listIndent = 0;
  let paragraphLines = 0;

  for (const [index, line] of lines.entries()) {
    const indent = line.startsWith('\t') ? 4 : line.search(/\S/);
    if (open && indent !== -1 && indent < open.within) open = undefined;
    if (open) {
      scan.literal[index] = true;
      if (open.ends.test(line)) open = undefined;
      continue;
    }
    if (paragraphLines === 1 && listIndent === 0 && /^ {0,3}(=+|-+)[ \t]*$/.test(line)) {
      const level = line.includes('=') ? 1 : 2;
      scan.headings.push({ index: index - 1, level, text: lines[index - 1]?.trim() ?? '', underlined: true });
      paragraphLines = 0;
      continue;
    }
    const isRule = /^ {0,3}([-*_])[ \t]*(\1[ \t]*){2,}$/.test(line);
    const marker = isRule ? undefined : /^ *([-*+]|\d{1,9}[.)]) +/.exec(line)?.[0];
    const heading = /^ {0,3}(#{1,6})(?:[ \t]+(.*))?$/.exec(line);
    const block = openingOf(line.slice(marker?.length ?? 0));
    if (indent !== -1 && indent < listIndent && (paragraphLines === 0 || heading || block || isRule || marker))
      listIndent = 0;
    if (marker && listIndent === 0 && indent < 4) listIndent = marker.length;
    const isIndentedCode = indent >= 4 && listIndent === 0;

    if (block && !isIndentedCode) {
      scan.literal[index] = true;
      if (!block.isWhole) open = { index, closer: block.closer, ends: block.ends(listIndent > 0), within: listIndent };
    } else if (heading && listIndent === 0) {
      const title = (heading[2] ?? '')
        .trim()
        .replace(/(^|[ \t])#+$/, '')
        .trim();
      scan.headings.push({ index, level: heading[1]?.length ?? 1, text: title, underlined: false });
    }
    const endsParagraph =
      indent === -1 || isRule || heading || scan.literal[index] || (isIndentedCode && !paragraphLines);
    // A quote, a table or a tag cannot be the text of an underlined heading.
    paragraphLines = endsParagraph ? 0 : paragraphLines + (/^\s*[>|<]/.test(line) ? 2 : 1);
  }
  if (open?.within === 0) scan.unclosed = { index: open.index, closer: open.closer };
  return scan;
}

function openingOf(line: string): { closer: string; ends(inList: boolean): RegExp; isWhole?: boolean } | undefined {
  const match = /^\s*(?:(`{3,})[^`]*$|(~{3,})|(<!--)|<(pre|script|style|textarea)(?:\s|>|$))/i.exec(line);
  if (!match) return undefined;
  const fence = match[1] ?? match[2];
  if (fence) return { closer: fence, ends: (inList) => new RegExp(`^${inList ? '\\s*' : ' {0,3}'}${fence}+[ \\t]*$`) };
  const closer = match[3] ? '-->' : `</${match[4]}>`;
  const ends = new RegExp(closer, 'i');
  return { closer, ends: () => ends, isWhole: ends.test(line) };
}

/** Drops blank lines at both ends, keeping the first line's indent. */
export function trimBlankLines(text: string): string {
  const start = text.lastIndexOf('\n', text.search(/\S/)) + 1;
  const end = text.indexOf('\n', text.trimEnd().length);
  return text.trim() === '' ? '' : text.slice(start, end === -1 ? undefined : end);
}
