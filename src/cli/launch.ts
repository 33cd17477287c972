#!/usr/bin/env node
// The program's entry. It is a file apart, since Node caches the compiled code only of what is loaded after this.
import { afterCompiling, useCompileCache } from './load.js';

useCompileCache();

// A stream that failed stays closed. A reader such as `head` may leave early, which is no failure of the command.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  process.once('exit', () => {
    process.exitCode = 1;
  });
  process.stderr.write(`error Cannot write the output: ${error.message}\n`);
});
process.stderr.on('error', () => {});

const { main } = afterCompiling(require)('./cli.cjs') as typeof import('./main.js');
void main(process.argv);
