import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CLIENTS, namespaceFlags, PATH } from './machine.js';

export { skipReason } from './machine.js';

const SESSION = fileURLToPath(new URL('session.mjs', import.meta.url));
const ORIGIN = 'http://127.0.0.1:8471';
const MODEL = 'claude-opus-5-6';

/**
 * Runs the pinned Claude Code in a sandbox's home, cut off from every network but its own loopback.
 * `calls` are the tools that the mock model uses, one a turn: `{ name, input }`.
 * `command` replaces the usual `-p PROMPT`, as in `['plugin', 'validate', '.']`.
 */
export function claude(
  box,
  { cwd = '.', prompt = 'hi', model = MODEL, args = [], calls = [], command = undefined } = {},
) {
  const quiet = [
    'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
    'DISABLE_TELEMETRY',
    'DISABLE_ERROR_REPORTING',
    'DISABLE_AUTOUPDATER',
  ];
  return session(box, {
    cwd,
    calls,
    program: join(CLIENTS, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`),
    args: command ?? ['-p', prompt, '--model', model, ...args],
    env: {
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: ORIGIN,
      ...Object.fromEntries(quiet.map((name) => [name, '1'])),
    },
  });
}

/** Runs the pinned Codex the same way. `cwd` must be inside a git repository. */
export function codex(box, { cwd = '.', prompt = 'hi', args = [] } = {}) {
  const settings = {
    model_provider: 'loopback',
    'model_providers.loopback': `{name="loopback",base_url="${ORIGIN}/v1",env_key="DUMMY_KEY",wire_api="responses"}`,
    check_for_update_on_startup: false,
    'analytics.enabled': false,
    'feedback.enabled': false,
  };
  return session(box, {
    cwd,
    calls: [],
    program: join(CLIENTS, 'node_modules/.bin/codex'),
    args: ['exec', ...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]), ...args, prompt],
    env: { DUMMY_KEY: 'dummy' },
  });
}

/** Gives `status`, `stdout`, `stderr`, the model `requests`, and `texts`: every string of each request, joined. */
function session(box, job) {
  const input = JSON.stringify({
    ...job,
    origin: ORIGIN,
    cwd: box.path(job.cwd),
    env: { ...job.env, PATH, HOME: box.home },
  });
  const options = { input, env: { PATH, HOME: box.home }, encoding: 'utf8', maxBuffer: 1 << 28 };
  const run = spawnSync('unshare', [namespaceFlags, process.execPath, SESSION], options);
  if (run.status !== 0) throw new Error(`The client session failed: ${run.stderr}`);
  const result = JSON.parse(run.stdout);
  return { ...result, texts: result.requests.map((request) => stringsIn(request).join('\n')) };
}

function stringsIn(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}
