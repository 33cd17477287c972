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
          exclude: ['test/clients/**', 'test/package/**'],
          setupFiles,
          testTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'clients',
          include: ['test/clients/**/*.test.ts'],
          globalSetup: ['test/clients/install.ts'],
          setupFiles,
          testTimeout: 300_000,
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
