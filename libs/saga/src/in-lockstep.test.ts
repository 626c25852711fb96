import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { inLockstep } from './in-lockstep.js';
import { Saga } from './saga.js';
import { LeftThePath } from './straight-through.js';

const STEPS = ['first', 'second', 'third'];

const storyOf = (saga) => ({
  async forward() {
    for (const step of STEPS) {
      if ((await saga.step(step, { summary: step })) === 'ask') await saga.ask('review');
    }
    return { status: 'done' };
  },
  unwind: async () => void (await saga.insist('undo', { summary: 'undo' })),
});

/** Answers each saga's steps from its script, and notes what each saga was put through. */
function activities(scripts) {
  const calls = [];
  const seen = scripts.map(() => []);
  async function perform(activity, { correlationId, correlationIds, cause, ending }) {
    if (activity === 'checkReview') throw new LeftThePath();
    if (!correlationIds) {
      seen[correlationId].push([activity, cause ?? ending]);
      return cause ?? ending;
    }
    calls.push(activity);
    return correlationIds.map((id) => {
      seen[id].push(activity);
      return scripts[id][STEPS.indexOf(activity)] ?? { value: null };
    });
  }
  return { perform, calls, seen };
}

const idsOf = (scripts) => scripts.map((_, index) => String(index));
const onStep = () => undefined;

test('each saga goes through what it would alone, in one call for each step forward', async () => {
  const answer = fc.constantFrom(
    { value: 'ok' },
    { value: 'ok' },
    { value: 'ask' },
    { refused: 'AM04' },
    { cancelled: true },
  );
  const property = fc.asyncProperty(fc.array(fc.tuple(answer, answer, answer)), async (scripts) => {
    const [alone, together] = [activities(scripts), activities(scripts)];
    const leftAlone = [];
    for (const id of idsOf(scripts)) {
      const saga = new Saga(id, {
        call: ({ activity, input }) => alone.perform(activity, input),
        show: onStep,
      });
      await saga.tell(storyOf(saga)).catch(() => leftAlone.push(id));
    }

    const left = await inLockstep(idsOf(scripts), { storyOf, perform: together.perform, onStep });
    expect([left.toSorted(), together.seen]).toEqual([leftAlone.toSorted(), alone.seen]);
    expect(together.calls.filter((call) => call !== 'undo')).toEqual(
      STEPS.filter((step) => alone.calls.includes(step)),
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

test('an outage ends the telling, and unwinds nobody', async () => {
  const { perform, seen } = activities([[], []]);
  const failing = (activity, input) =>
    activity === 'second' ? Promise.reject(new Error('down')) : perform(activity, input);
  await expect(inLockstep(['0', '1'], { storyOf, perform: failing, onStep })).rejects.toThrow('down');
  expect(seen).toEqual([['first'], ['first']]);
});

test('a call that is given up sends only its own sagas away', async () => {
  const { perform, seen } = activities([[{ refused: 'AM04' }], []]);
  const failing = (activity, input) =>
    activity === 'undo' ? Promise.reject(new LeftThePath()) : perform(activity, input);
  expect(await inLockstep(['0', '1'], { storyOf, perform: failing, onStep })).toEqual(['0']);
  expect(seen[1].at(-1)).toEqual(['recordEnding', { status: 'done' }]);
});
