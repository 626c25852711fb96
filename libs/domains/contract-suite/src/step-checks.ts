import type { domain } from '@countersign/contracts';
import { expectOneOf, expectSame, wordFor } from './expecting.js';
import type { Check } from './run-suite.js';
import { selecting, type Trial } from './trial.js';

/** A step of the saga with its undo, as the checks that every domain shares see it. */
export interface Step<Service, Item> {
  name: string;
  /** Returns a maker of items that no rule refuses. Two items differ in content if their `variant` does. */
  prepare(trial: Trial<Service>): Promise<(correlationId: string, variant: 1 | 2) => Item>;
  run(service: Service, items: Item[]): Promise<domain.Outcome[]>;
  undo(service: Service, correlationIds: string[]): Promise<domain.Outcome[]>;
  /** For each record selected, how many times the step's effect stands. */
  effects(service: Service, selection: domain.Selection): Promise<[correlationId: string, times: number][]>;
  /** Its undo only stops later attempts, and leaves the record standing. */
  outlivesUndo?: boolean;
}

/** As long as a list of a payment file. */
const LONG_LIST = 1_000;
export const RACES = 15;

export function stepChecks<Service, Item>(step: Step<Service, Item>): Check<Service>[] {
  const run = async (node: Service, ...items: Item[]) => (await step.run(node, items)).map(wordFor);
  const undo = async (node: Service, ...ids: string[]) => (await step.undo(node, ids)).map(wordFor);
  const expectEffect = async (node: Service, id: string, times: number) => {
    const [[, found] = [id, 0]] = await step.effects(node, selecting([id]));
    expectSame('the number of times that it stands', found, times);
  };
  const check = (
    id: string,
    promise: string,
    body: (trial: Trial<Service>, item: (id: string, variant: 1 | 2) => Item) => Promise<void>,
  ): Check<Service> => ({
    id: `${step.name}.${id}`,
    promise,
    run: async (trial) => body(trial, await step.prepare(trial)),
  });

  return [
    check('once', 'Attempts side by side take effect once, and get the same answer', async (trial, item) => {
      const id = trial.newId();
      const attempts = Array.from({ length: 10 }, (_, n) => run(n % 2 ? trial.one : trial.two, item(id, 1)));
      expectSame('the answers', (await Promise.all(attempts)).flat(), Array(10).fill('done'));
      await expectEffect(trial.one, id, 1);
    }),

    check('conflict', 'The same key with other content is a conflict', async (trial, item) => {
      const id = trial.newId();
      expectSame('the first answer', await run(trial.one, item(id, 1)), ['done']);
      expectSame('the answer to other content', await run(trial.two, item(id, 2)), ['CONFLICT']);
      expectSame('the answer to a repeat', await run(trial.one, item(id, 1)), ['done']);
    }),

    check('tombstone', 'An undo that comes first refuses the step for good', async (trial, item) => {
      const id = trial.newId();
      expectSame("the undo's answer", await undo(trial.one, id), ['done']);
      expectSame("the late step's answer", await run(trial.two, item(id, 1)), ['UNDONE']);
      await expectEffect(trial.one, id, 0);
    }),

    check('undo', 'An undo can be repeated, and the step cannot be done again', async (trial, item) => {
      const id = trial.newId();
      expectSame('the first answer', await run(trial.one, item(id, 1)), ['done']);
      const undos = await Promise.all([undo(trial.one, id), undo(trial.two, id)]);
      expectSame(
        "the undos' answers",
        [...undos.flat(), ...(await undo(trial.one, id))],
        Array(3).fill('done'),
      );
      expectSame("a later attempt's answer", await run(trial.one, item(id, 1)), ['UNDONE']);
      await expectEffect(trial.one, id, step.outlivesUndo ? 1 : 0);
    }),

    check('race', 'A step that races its undo is either undone or refused', async (trial, item) => {
      for (const id of trial.newIds(RACES)) {
        const [[answer], undone] = await Promise.all([run(trial.one, item(id, 1)), undo(trial.two, id)]);
        expectOneOf("the step's answer", answer, ['done', 'UNDONE']);
        expectSame("the undo's answer", undone, ['done']);
        expectSame("a later attempt's answer", await run(trial.two, item(id, 1)), ['UNDONE']);
        await expectEffect(trial.one, id, step.outlivesUndo && answer === 'done' ? 1 : 0);
      }
    }),

    check('neighbours', 'A malformed item fails none of its neighbours', async (trial, item) => {
      const items = [trial.newId(), '', `${trial.prefix}\0`, trial.newId()].map((id) => item(id, 1));
      expectSame('the answers', await run(trial.one, ...items), ['done', 'INVALID', 'INVALID', 'done']);
    }),

    check('order', "A file's list is answered item by item, in order", async (trial, item) => {
      // Backwards, so that the order of the list is not that of its keys.
      const ids = trial.newIds(LONG_LIST).reverse();
      const undone = ids.slice(777, 779);
      await undo(trial.one, ...undone);
      const expected = ids.map((id) => (undone.includes(id) ? 'UNDONE' : 'done'));
      expectSame('the answers', await run(trial.one, ...ids.map((id) => item(id, 1))), expected);
    }),

    check(
      'selection',
      'Records are retrieved by range, in the byte order of their keys',
      async (trial, item) => {
        const ids = trial.newIds(5);
        const [after, upTo] = [ids.at(0) ?? '', ids.at(-2) ?? ''];
        await run(trial.one, ...ids.toReversed().map((id) => item(id, 1)));
        const found = async (limit: number) =>
          (await step.effects(trial.two, { correlationIds: [], after, upTo, limit })).map(([id]) => id);
        expectSame('the range', await found(0), ids.slice(1, 4));
        expectSame('its first page of two', await found(2), ids.slice(1, 3));
      },
    ),
  ];
}

/** For a domain in which undoing every step is all the tidying there is. */
export function undoAll<Service, Item>(step: Step<Service, Item>): Check<Service> {
  return {
    id: 'tidy',
    promise: 'All that this run did can be undone',
    async run({ one, ids }) {
      expectSame('the answers', (await step.undo(one, ids)).map(wordFor), Array(ids.length).fill('done'));
      if (step.outlivesUndo) return;
      const standing = (await step.effects(one, selecting(ids))).filter(([, times]) => times !== 0);
      expectSame('what still stands', standing, []);
    },
  };
}
