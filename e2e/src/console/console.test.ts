import { readdirSync } from 'node:fs';
import { describe } from '@jest/globals';
import { describeConsole } from './testing/describe-console.js';

// Each file in journeys/ exports a function that declares its tests. They all share one stack and one browser, so a
// test names its own payments and accounts, and puts back whatever it changes for everybody.
const folder = new URL('journeys/', import.meta.url);
const journeys = await Promise.all(
  readdirSync(folder).map(async (file) => ({
    name: file.replace('.journey.ts', ''),
    declare: (await import(`./journeys/${file}`)).default,
  })),
);

describeConsole(
  'the console',
  (desk) => {
    for (const { name, declare } of journeys) {
      describe(`${name}:`, () => {
        declare(desk);
      });
    }
  },
  { env: { COUNTERSIGN_STUCK_AFTER_MS: '1000' } },
);
