import { expect, test } from '@jest/globals';
import { checkProcesses } from './processes.js';

const key = (correlationId) => ({ correlationId, step: 'hit:1' });
const reviews = (...ids) => ({
  openAfter: async (after, limit) =>
    ids
      .filter((id) => id > after)
      .slice(0, limit)
      .map(key),
});

/** Answers each look with the next of `looks`, a conversation to a page. */
function taskSide(...looks) {
  let open;
  return {
    async listOpenConversations({ after }) {
      if (after === '') open = looks.length > 1 ? looks.shift() : looks[0];
      if (open instanceof Error) throw open;
      const at = Number(after);
      return {
        conversations: open.slice(at, at + 1).map(key),
        next: at + 1 < open.length ? String(at + 1) : '',
      };
    },
  };
}

test('reviews and processes that agree, over many pages, are no break', async () => {
  const ids = Array.from({ length: 2_500 }, (_, n) => `p${1_000 + n}`);
  expect(await checkProcesses(reviews(...ids), taskSide(ids), 0)).toEqual([]);
});

test('a review with no process, and a process with no review, are each named', async () => {
  expect(await checkProcesses(reviews('a', 'b'), taskSide(['b', 'c']), 0)).toEqual([
    { check: 'process', subject: 'a', detail: expect.stringContaining('has no open process') },
    { check: 'process', subject: 'c', detail: expect.stringContaining('no saga waits') },
  ]);
});

test('a message on its way, or a short outage, is no break', async () => {
  expect(await checkProcesses(reviews('a'), taskSide([], new Error(), [], ['a']), 0)).toEqual([]);
});

test('a task service that never answers is a break, so that nothing unchecked is called whole', async () => {
  expect(await checkProcesses(reviews(), taskSide(new Error()), 0)).toMatchObject([{ subject: 'all' }]);
});
