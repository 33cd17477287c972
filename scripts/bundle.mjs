// Bundles src/ into dist/. Start-up is most of a build's time, and one file loads faster than hundreds.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { vocabulary } from '../src/audit/vocabulary.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

// gray-matter loads js-yaml at once, but ACE gives it another engine.
const withoutJsYaml = {
  name: 'without-js-yaml',
  setup(bundler) {
    bundler.onResolve({ filter: /^js-yaml$/ }, () => ({ path: 'js-yaml', namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'exports.safeLoad = exports.safeDump = () => { throw new Error("js-yaml is not bundled"); };',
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

rmSync(dist, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: { ace: 'src/cli/launch.ts', index: 'src/index.ts' },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  mainFields: ['module', 'main'],
  // These builds leave out Node-only extras, so that the bundler can drop what ACE never calls.
  alias: { yaml: './node_modules/yaml/browser/index.js', handlebars: 'handlebars/dist/cjs/handlebars.js' },
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  metafile: true,
  plugins: [withoutJsYaml],
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  logLevel: 'error',
});
writeFileSync(join(dist, 'cl100k.bin'), vocabulary());
const bundled = [...Object.keys(metafile.inputs), 'node_modules/gpt-tokenizer'];
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), licenceNotices(bundled));
chmodSync(join(dist, 'ace.js'), 0o755);
