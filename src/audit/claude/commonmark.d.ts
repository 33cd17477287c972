declare module 'commonmark' {
  export interface Node {
    type: string;
    literal: string | null;
    parent: Node | null;
    sourcepos: [[number, number], [number, number]];
    walker(): { next(): { node: Node; entering: boolean } | null; resumeAt(node: Node, entering: boolean): void };
  }
  export class Parser {
    parse(text: string): Node;
  }
}
