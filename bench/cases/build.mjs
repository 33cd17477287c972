import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LAYOUTS, writeWorkload } from '../workload.mjs';

const PEERS = fileURLToPath(new URL('../../.cache/peers', import.meta.url));
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

function installPeers() {
  if (existsSync(join(PEERS, 'node_modules/rulesync'))) return;
  mkdirSync(PEERS, { recursive: true });
  for (const file of ['package.json', 'package-lock.json'])
    copyFileSync(new URL(`../peers/${file}`, import.meta.url), join(PEERS, file));
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: PEERS, stdio: 'ignore' });
}

export default function measure({ dir, cli, node, inTurn }) {
  installPeers();
  const commands = {
    ace: [cli, 'build'],
    ruler: [join(PEERS, 'node_modules/@intellectronica/ruler/dist/cli/index.js'), 'apply'],
    rulesync: [join(PEERS, 'node_modules/rulesync/dist/cli/index.js'), 'generate'],
  };

  // rulesync needs Node 22.
  if (Number.parseInt(process.versions.node, 10) < 22) delete commands.rulesync;

  /** One tool at one scale: a first build from sources alone, and a rebuild after one rule has changed. */
  const contender = (tool, scale) => {
    const cwd = join(dir, `${tool}-${scale}`);
    const layout = LAYOUTS[tool];
    writeWorkload(cwd, layout, scale);
    const sources = readdirSync(cwd);
    let edit = '## Rule 0';
    const run = () => node(commands[tool], cwd);
    const verify = () => {
      const isComplete =
        readFileSync(join(cwd, 'CLAUDE.md'), 'utf8').includes(edit) &&
        readdirSync(join(cwd, '.claude/skills')).length === 25 * scale;
      if (!isComplete) throw new Error(`${tool} did not do the job at scale ${scale}.`);
    };
    const clean = () => {
      for (const name of readdirSync(cwd)) if (!sources.includes(name)) rmSync(join(cwd, name), { recursive: true });
    };
    const change = () => {
      edit = `- Edit ${performance.now()}.`;
      appendFileSync(join(cwd, layout.rules, 'rule-0.md'), `${edit}\n`);
    };
    const peakMegabytes = () =>
      Number(
        node(['--import', REPORT_PEAK, ...commands[tool]], cwd)
          .trim()
          .split('\n')
          .at(-1),
      ) / 1024;
    return {
      first: { before: clean, run, after: verify },
      rebuild: { before: change, run, after: verify },
      peakMegabytes,
    };
  };
  const JOBS = { first: 'first build', rebuild: 'rebuild' };

  const rows = [];
  for (const scale of [1, 10]) {
    const contenders = Object.keys(commands).map((tool) => contender(tool, scale));
    for (const [job, limit] of Object.entries({ first: 1, rebuild: 0.4 })) {
      const [ace, ruler, rulesync] = inTurn(
        contenders.map((item) => item[job]),
        scale === 1 ? 21 : 9,
      );
      const name = `${JOBS[job]}, scale ${scale}`;
      rows.push({ name, seconds: ace, ratio: ace / ruler, limit, of: `Ruler (${ruler.toFixed(2)} s)` });
      if (rulesync) rows.push({ name, seconds: ace, ratio: ace / rulesync, of: `rulesync (${rulesync.toFixed(2)} s)` });
    }
  }
  const [medium, large] = [10, 100].map((scale) => contender('ace', scale));
  for (const [job, label] of Object.entries(JOBS)) {
    const [base, seconds] = inTurn([medium[job], large[job]], 3);
    rows.push({
      name: `${label}, scale 100`,
      seconds,
      ratio: seconds / base,
      limit: 12,
      of: `scale 10 (${base.toFixed(2)} s)`,
    });
    large[job].before();
    const peak = large.peakMegabytes();
    rows.push({
      name: `${label}, scale 100: ${Math.round(peak)} MB at peak`,
      ratio: peak / 400,
      limit: 1,
      of: '400 MB',
    });
  }
  return rows;
}
