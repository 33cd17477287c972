import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode, stripComments } from 'jsonc-parser';

// jsonc-parser finds the offsets. Its own `modify` is not used, as it reformats the neighbouring entry.

function parse(text: string, errors: ParseError[] = []): Node | undefined {
  return parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });
}

/** JSON readers keep the last of two equal keys. */
function propertyOf(object: Node | undefined, name: string): Node | undefined {
  return object?.type === 'object'
    ? object.children?.findLast((item) => item.children?.[0]?.value === name)
    : undefined;
}

function valueIn(object: Node | undefined, name: string): Node | undefined {
  return propertyOf(object, name)?.children?.[1];
}

export function jsonProblem(text: string, parent: string): { message: string; offset: number } | undefined {
  const errors: ParseError[] = [];
  const root = parse(text, errors);
  if (errors[0]) return { message: `Invalid JSON: ${printParseErrorCode(errors[0].error)}.`, offset: errors[0].offset };
  const wrong = [root, valueIn(root, parent)].find((node) => node && node.type !== 'object');
  return wrong && { message: `Expected an object with an object under "${parent}".`, offset: wrong.offset };
}

export function jsonValue(text: string, parent: string, name: string): unknown {
  const node = valueIn(valueIn(parse(text), parent), name);
  return node && getNodeValue(node);
}

export function holdsComment(text: string, parent: string, name: string): boolean {
  const property = propertyOf(valueIn(parse(text), parent), name);
  const entry = property ? text.slice(property.offset, endOf(property)) : '';
  return stripComments(entry) !== entry;
}

/** Sets one entry, or with undefined removes it. Every other byte stays. */
export function withJsonEntry(text: string, parent: string, name: string, value: unknown): string {
  const root = parse(text);
  const container = valueIn(root, parent);
  const property = propertyOf(container, name);
  if (value === undefined) return container && property ? without(text, container, property) : text;
  if (!root) return `${text}${JSON.stringify({ [parent]: { [name]: value } }, null, 2)}\n`;
  if (!container) return inserted(text, root, parent, { [name]: value });
  if (!property) return inserted(text, container, name, value);
  return spliced(text, property.offset, endOf(property), written(text, name, value, indentAt(text, property.offset)));
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function spliced(text: string, start: number, end: number, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

/** A file with entries and no line breaks stays on one line. */
function layoutOf(text: string): { eol: string; step: string } {
  if (text.includes('"') && !text.trim().includes('\n')) return { eol: '', step: '' };
  return { eol: text.includes('\r\n') ? '\r\n' : '\n', step: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ' };
}

function written(text: string, name: string, value: unknown, indent: string): string {
  const { eol, step } = layoutOf(text);
  return `${JSON.stringify(name)}: ${JSON.stringify(value, null, step).replaceAll('\n', eol + indent)}`;
}

function inserted(text: string, object: Node, name: string, value: unknown): string {
  const { eol, step } = layoutOf(text);
  const last = object.children?.at(-1);
  const outer = eol && indentAt(text, object.offset);
  const indent =
    last && text.lastIndexOf('\n', last.offset) > object.offset ? indentAt(text, last.offset) : outer + step;
  const entry = eol + indent + written(text, name, value, indent);
  if (last) return spliced(text, endOf(last), endOf(last), `,${entry}`);
  const inside = text.slice(object.offset + 1, endOf(object) - 1);
  return spliced(text, object.offset + 1, endOf(object) - 1, entry + (inside.trim() ? inside : eol + outer));
}

function without(text: string, object: Node, property: Node): string {
  const siblings = object.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  // The gaps around an entry can hold a person's comments; only one comma and the entry's own line break go.
  const dropComma = (gap: string): string => gap.replace(/^((?:\s|\/\/[^\n]*\n|\/\*.*?\*\/)*),/s, '$1');
  const start = previous ? endOf(previous) : object.offset + 1;
  const before = text.slice(start, property.offset);
  const after = text.slice(endOf(property), endOf(object) - 1);
  const kept = previous ? dropComma(before) : before;
  const inside = (kept.includes('//') ? kept : kept.trimEnd()) + (previous ? after : dropComma(after));
  return spliced(text, start, endOf(object) - 1, previous || inside.trim() ? inside : '');
}
