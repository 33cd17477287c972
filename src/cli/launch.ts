#!/usr/bin/env node
import module from 'node:module';

// From Node 22, V8 can reuse compiled code. It checks the source's hash, so this cache is never stale.
(module as { enableCompileCache?: () => void }).enableCompileCache?.();
const { main } = await import('./main.js');
await main(process.argv);
