import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { STORIES } from '@countersign/payment-sagas';
import { packageRoot } from '@countersign/runtime';
import { beforeAll, expect, test } from '@jest/globals';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { movesOf, readHistories } from './histories.js';

const workflowBundle = { codePath: join(packageRoot(), 'dist', 'workflows.js') };
let stored;

beforeAll(async () => {
  Runtime.install({
    logger: new DefaultLogger('ERROR'),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' } } },
    shutdownSignals: [],
  });
  stored = await readHistories();
});

async function failuresOf(histories) {
  const errors = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle }, histories)) errors.push(error);
  expect(errors).toHaveLength(histories.length);
  return histories.flatMap(({ name }, index) => (errors[index] ? [`${name}: ${errors[index].message}`] : []));
}

test("F9: every stored history, of an ended saga or of one in review, replays on today's code", async () => {
  expect(await failuresOf(stored)).toEqual([]);
});

test('the bundle loads its workflows once, not for each run', async () => {
  const [preloading] = /function preloadModules\(\) \{[^}]*\}/.exec(
    await readFile(workflowBundle.codePath, 'utf8'),
  );
  expect(preloading).toContain('payment-sagas/src/workflows.ts');
});

test('a history of a story that has changed since does not', async () => {
  const { history, ...rest } = (await readHistories()).find(
    ({ name, history }) => name.startsWith('payment-') && movesOf(history).includes('checkReview'),
  );
  history.events[0].workflowExecutionStartedEventAttributes.workflowType.name = 'deposit';
  expect(await failuresOf([{ ...rest, history }])).toHaveLength(1);
});

test('the stored histories take in every workflow and activity of the bundle, and a review left open', async () => {
  const workflows = [...Object.keys(STORIES), 'payment-file', 'chunk', 'reconciliation'];
  const types = stored.map(
    ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name,
  );
  expect(workflows.filter((type) => !types.includes(type))).toEqual([]);
  expect(types.some((type) => !workflows.includes(type))).toBe(true);

  const paths = stored.map(({ history }) => movesOf(history));
  expect(paths.flat()).toEqual(
    expect.arrayContaining([
      ...['reserveFunds', 'assessRisk', 'screenParties', 'noteApproval', 'postJournalEntry', 'bookFunds'],
      ...['closeScreening', 'barBooking', 'reverseJournalEntry', 'giveBackLimit', 'releaseFunds'],
      ...['checkReview', 'beginUnwinding', 'claimEnding', 'raiseRepairTask', 'recordCancel', 'recordEnding'],
      ...['admitMembers', 'findDueChunks', 'runChunk', 'cancelMembers'],
    ]),
  );
  expect(paths.some((moves) => moves.at(-1) === 'checkReview')).toBe(true);
});
