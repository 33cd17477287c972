// Bundles src/ into dist/. Start-up is most of a build's time, and one file loads faster than hundreds.
import { hash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import Handlebars from 'handlebars';
import { parse } from 'yaml';
import { vocabulary } from '../src/audit/vocabulary.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

// Modules that a library loads at once and ACE has no use for, each with the library and what stands in.
const UNUSED = {
  // ACE gives gray-matter another YAML engine.
  'js-yaml': ['gray-matter', 'exports.safeLoad = exports.safeDump = () => { throw new Error("Not bundled."); };'],
  // For subcommands that are other programs.
  'node:child_process': ['commander', ''],
  // For one check of an argument's type, it loads Node's streams and sockets.
  assert: ['signal-exit', 'exports.equal = () => {};'],
};
const withoutUnused = {
  name: 'without-unused',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${Object.keys(UNUSED).join('|')})$`) }, ({ path, importer }) =>
      importer.split(/[\\/]/).includes(UNUSED[path][0]) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, ({ path }) => ({ contents: UNUSED[path][1] }));
  },
};

// Every start reads the whole CLI bundle, so each SDK gets a file of its own that only its command loads.
const SDKS = {
  'anthropic-sdk.cjs': ['@anthropic-ai/sdk'],
  'mcp-sdk.cjs': ['server/mcp.js', 'server/stdio.js', 'types.js'].map((file) => `@modelcontextprotocol/sdk/${file}`),
};
const sdksApart = {
  name: 'sdks-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^@(anthropic-ai|modelcontextprotocol)\/sdk/ }, ({ path }) => {
      const file = Object.keys(SDKS).find((name) => SDKS[name].includes(path));
      return file ? { path: `./${file}`, external: true } : { errors: [{ text: `Add ${path} to SDKS.` }] };
    });
  },
};

const prebuilt = {
  name: 'prebuilt',
  setup(bundler) {
    const mapOf = (folder, prepare) => {
      const texts = readdirSync(join(root, folder)).map((file) => readFileSync(join(root, folder, file), 'utf8'));
      return `new Map([${texts.map((text) => `[${JSON.stringify(text)}, () => (${prepare(text)})]`)}])`;
    };
    bundler.onLoad({ filter: /core[\\/]prebuilt\.ts$/ }, () => ({
      contents: `
        export const parsedSurfaces = ${mapOf('surfaces', (text) => JSON.stringify(parse(text)))};
        export const compiledTemplates = ${mapOf('templates', (text) => Handlebars.precompile(text, { noEscape: true, strict: true }))};`,
    }));
  },
};

function licenceNotices(inputs) {
  const folders = new Set(inputs.map((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]).filter(Boolean));
  const notices = [...folders].map((folder) => {
    const path = join(root, folder);
    const { name, version, license } = JSON.parse(readFileSync(join(path, 'package.json'), 'utf8'));
    const files = readdirSync(path).filter((file) => /^(licen[sc]e|notice|copying)/i.test(file));
    const texts = files.map((file) => readFileSync(join(path, file), 'utf8').trim());
    return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
  });
  return `${notices.sort().join(`\n\n${'-'.repeat(72)}\n\n`)}\n`;
}

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  alias: {
    // These builds leave out Node-only extras, so that the bundler can drop what ACE never calls.
    yaml: './node_modules/yaml/browser/index.js',
    handlebars: 'handlebars/dist/cjs/handlebars.js',
    // It queues calls when too many files are open, and ACE opens one at a time.
    'graceful-fs': 'node:fs',
  },
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  metafile: true,
  plugins: [withoutUnused, prebuilt],
  logLevel: 'error',
};

rmSync(dist, { recursive: true, force: true });
const [api, cli, ...sdks] = await Promise.all([
  build({
    ...common,
    entryPoints: ['src/index.ts'],
    outdir: dist,
    format: 'esm',
    splitting: true,
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  }),
  // One function, for src/cli/launch.ts to call. A module behind `await import()` runs only when it is reached.
  build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    write: false,
    plugins: [...common.plugins, sdksApart],
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: {
      js: '(function (module, require, __filename) {"use strict";const bundleUrl = require("node:url").pathToFileURL(__filename).href;',
    },
    footer: { js: '})' },
  }),
  ...Object.entries(SDKS).map(([file, modules]) =>
    build({
      ...common,
      stdin: { contents: modules.map((name) => `export * from '${name}';`).join(''), resolveDir: root },
      outfile: join(dist, file),
      format: 'cjs',
    }),
  ),
]);
// ASCII text loads faster. What the bundler leaves unescaped is in regular expressions, where an escape means the same.
const source = cli.outputFiles[0].text.replace(
  /[\u0080-\uffff]/g,
  (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
);
writeFileSync(join(dist, 'cli.cjs'), source);
await build({
  ...common,
  entryPoints: ['src/cli/launch.ts'],
  outfile: join(dist, 'ace.cjs'),
  format: 'cjs',
  define: { BUNDLE_HASH: JSON.stringify(hash('sha256', source)) },
});
chmodSync(join(dist, 'ace.cjs'), 0o755);
writeFileSync(join(dist, 'cl100k.bin'), vocabulary());
const bundled = [api, cli, ...sdks].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices([...bundled, 'node_modules/gpt-tokenizer']));
