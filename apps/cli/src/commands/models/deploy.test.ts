import { expect, test } from '@jest/globals';
import { describeDeployment } from './deploy.js';

test.each([
  [false, false, /It is live\.$/],
  [false, true, /It runs, but starts no payment .* countersign approve 7 --as USER$/],
  [true, true, /It does not run until .* countersign approve 7 --as USER$/],
])(
  'a deployment that awaits approval (%s), or whose sagas do (%s), says so',
  (awaitingApproval, sagasAwaitApproval, words) => {
    expect(describeDeployment({ id: '7', name: 'loan', awaitingApproval, sagasAwaitApproval })).toMatch(
      words,
    );
  },
);
