import { expect, test } from '@jest/globals';
import { STEP_RETRIES, retryTailMs } from './retry-policy.js';

test('a step takes 26.5 s to fail: five attempts and the four waits between them', () => {
  expect(retryTailMs(STEP_RETRIES)).toBe(26_500);
  expect(retryTailMs({ ...STEP_RETRIES, attempts: 1 })).toBe(5_000);
});
