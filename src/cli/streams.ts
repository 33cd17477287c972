import { fstatSync, writeSync } from 'node:fs';
import { errorCode } from '../core/paths.js';

/** stdout or stderr. Node's own stream for a pipe takes a tenth of a small command to load, so it is a last resort. */
class Stream {
  #needsNodeStream: boolean | undefined;

  constructor(
    readonly descriptor: number,
    readonly nodeStream: () => NodeJS.WriteStream,
  ) {}

  get isTerminal(): boolean {
    return this.#usesNodeStream() && Boolean(this.nodeStream().isTTY);
  }

  write(text: string): void {
    let rest = Buffer.from(text);
    try {
      while (rest.length > 0 && !this.#usesNodeStream()) rest = rest.subarray(writeSync(this.descriptor, rest));
    } catch (error) {
      // A reader such as `head` may leave early, which is no failure of the command.
      if (errorCode(error) !== 'EAGAIN') return;
      this.#needsNodeStream = true;
      this.nodeStream().on('error', () => {});
    }
    if (rest.length > 0) this.nodeStream().write(rest);
  }

  #usesNodeStream(): boolean {
    this.#needsNodeStream ??= process.platform === 'win32' || fstatSync(this.descriptor).isCharacterDevice();
    return this.#needsNodeStream;
  }
}

export type { Stream };
export const stdout = new Stream(1, () => process.stdout);
export const stderr = new Stream(2, () => process.stderr);
