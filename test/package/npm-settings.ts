import { execFileSync } from 'node:child_process';

// The tests' throwaway home has no npm settings, so they are told only how to reach the registry.
export default function setup({ provide }) {
  const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
  provide('npmSettings', { npm_config_registry: registry, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS });
}
