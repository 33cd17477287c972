import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { zipSync } from 'fflate';
import { onTestFinished } from 'vitest';

export const KEY = 'dummy-key-of-workspace-one';
export const OTHER_KEY = 'dummy-key-of-workspace-two';
const PAGE = 2;

/**
 * The Skills API on loopback, with the shapes of the SDK's types and two skills a page.
 * `fault(route, effect, { times, skip })` spoils requests: `effect` is a status, `drop` (before the work),
 * or `drop-reply`, `cut-reply` or `500-reply` (after it), or a function to call after it, with no reply.
 */
export async function skillsMock() {
  const workspaces = { [KEY]: [], [OTHER_KEY]: [] };
  const requests = [];
  const faults = [];
  let serial = 0;
  const addVersion = (skill, files) => skill.versions.push({ id: `skver_${++serial}`, files });
  const add = (label, files, key = KEY) => {
    const skill = { id: `skill_${++serial}`, label, created: new Date(serial * 1000).toISOString(), versions: [] };
    addVersion(skill, files);
    workspaces[key].unshift(skill);
    return skill;
  };
  const shown = ({ id, label, created, versions }) => ({
    id,
    type: 'skill',
    display_name: label,
    latest_version_id: versions.at(-1).id,
    source: { type: 'custom' },
    created_at: created,
    updated_at: created,
  });
  const failure = (status, message) => [status, { type: 'error', error: { type: 'api_error', message } }];

  async function answer(route, url, key, form) {
    const skills = workspaces[key];
    if (!skills) return failure(401, `invalid key ${key}`);
    const [, , , id, , versionId] = url.pathname.split('/');
    const skill = skills.find((candidate) => candidate.id === id);
    if (id && !skill) return failure(404, 'no such skill');
    const files = {};
    for (const file of form?.getAll('files[]') ?? []) files[file.name] = Buffer.from(await file.arrayBuffer());
    const [folder, ...otherFolders] = new Set(Object.keys(files).map((path) => path.split('/')[0]));
    if (form && (otherFolders.length > 0 || !files[`${folder}/SKILL.md`])) return failure(400, 'no SKILL.md');
    if (route === 'create') return [200, shown(add(form.get('display_name') ?? folder, files, key))];
    if (route === 'retrieve') return [200, shown(skill)];
    if (route === 'download') return [200, zipSync(skill.versions.find((version) => version.id === versionId).files)];
    if (route === 'version') {
      addVersion(skill, files);
      return [200, { id: skill.versions.at(-1).id, type: 'skill_version', skill_id: id, name: folder }];
    }
    if (route === 'delete') {
      skills.splice(skills.indexOf(skill), 1);
      return [200, { id, skill_id: id, type: 'skill_deleted' }];
    }
    const start = Number(url.searchParams.get('page') ?? 0);
    const next = start + PAGE < skills.length ? String(start + PAGE) : null;
    return [200, { data: skills.slice(start, start + PAGE).map(shown), next_page: next }];
  }

  const server = createServer(async (request, reply) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    const route = {
      'GET 3': 'list',
      'POST 3': 'create',
      'GET 4': 'retrieve',
      'DELETE 4': 'delete',
      'POST 5': 'version',
      'GET 7': 'download',
    }[`${request.method} ${url.pathname.split('/').length}`];
    const { headers } = request;
    const body = await buffer(request);
    requests.push({ route, url, headers });
    const fault = faults.find((item) => item.route === route && item.times > 0 && item.skip-- <= 0);
    if (fault) fault.times--;
    const effect = fault?.effect;
    if (effect === 'drop') return request.socket.destroy();

    const form = body.length > 0 ? await new Response(body, { headers }).formData() : undefined;
    const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    const done =
      typeof effect === 'number' ? failure(effect, 'as the test asked') : await answer(route, url, key, form);
    const [status, data] = effect === '500-reply' ? failure(500, 'after the work') : done;
    if (typeof effect === 'function') return effect();
    if (effect === 'drop-reply') return request.socket.destroy();
    const isZip = data instanceof Uint8Array;
    reply.writeHead(status, { 'content-type': `application/${isZip ? 'zip' : 'json'}`, 'retry-after': '0.01' });
    if (effect === 'cut-reply') return reply.write('{"id": "sk', () => request.socket.destroy());
    reply.end(isZip ? data : JSON.stringify(data));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return {
    env: { ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`, ANTHROPIC_API_KEY: KEY },
    skills: workspaces[KEY],
    requests,
    add,
    addVersion,
    fault: (route, effect, { times = 1, skip = 0 } = {}) => faults.push({ route, effect, times, skip }),
    heal: () => faults.splice(0),
    /** How many versions each skill has, by label; a duplicate shows as a second entry. */
    held: (key = KEY) =>
      workspaces[key].map(({ label, versions }) => `${label.split(' ')[0]}:${versions.length}`).sort(),
  };
}
