import { defineConfig } from 'vitest/config';

// Tests start real git, browsers and agent clients, so the limits are generous. Speed is measured in bench/.
const limits = { testTimeout: 180_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...limits,
          name: 'main',
          include: ['packages/*/test/**/*.test.js', 'test/**/*.test.js'],
          exclude: ['test/hosts/**', 'test/action/**', '**/fixtures/**'],
        },
      },
      {
        test: {
          ...limits,
          name: 'hosts',
          include: ['test/hosts/**/*.test.js'],
          globalSetup: 'test/hosts/support/install.js',
        },
      },
      {
        test: {
          ...limits,
          name: 'action',
          include: ['test/action/**/*.test.js'],
          globalSetup: 'test/action/support/install.js',
        },
      },
    ],
  },
});
