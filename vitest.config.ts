import { defineConfig } from 'vitest/config';

const setupFiles = ['test/support/isolate.ts'];

export default defineConfig({
  test: {
    globalSetup: ['test/support/bundle.ts'],
    maxWorkers: '100%',
    projects: [
      {
        test: {
          name: 'product',
          include: ['test/**/*.test.ts'],
          exclude: ['test/clients/**', 'test/package/**', 'test/windows/**'],
          setupFiles,
          // Files share a process, and so one loaded CLI. A test must put back whatever it replaces.
          isolate: false,
          // No test runs long enough to repay V8's optimizing compiler, which would take a fifth of the time.
          execArgv: ['--no-opt'],
          testTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'clients',
          include: ['test/clients/**/*.test.ts'],
          globalSetup: ['test/clients/install.ts'],
          setupFiles,
          testTimeout: 900_000,
        },
      },
      {
        test: {
          name: 'windows',
          include: ['test/windows/**/*.test.ts'],
          globalSetup: ['test/windows/wine.ts'],
          setupFiles,
          testTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'package',
          include: ['test/package/**/*.test.ts'],
          globalSetup: ['test/package/npm-settings.ts'],
          setupFiles,
          testTimeout: 600_000,
        },
      },
    ],
  },
});
