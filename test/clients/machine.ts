import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLIENTS = fileURLToPath(new URL('../../.cache/clients', import.meta.url));
export const PATH = `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`;

/** The `unshare` flags that give this user a network namespace with loopback. */
export const namespaceFlags = ['-n', '-rn'].find(
  (flags) => spawnSync('unshare', [flags, 'ip', 'link', 'set', 'lo', 'up'], { env: { PATH } }).status === 0,
);

const systemConfig = ['/etc/claude-code', '/etc/codex'].find((folder) => existsSync(folder));

/** Why real clients cannot run here, if they cannot. */
export const skipReason = namespaceFlags
  ? systemConfig && `${systemConfig} would leak into the clients`
  : 'they need Linux with unshare, ip and the right to create a network namespace';
