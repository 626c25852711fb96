import { Refusal } from '@countersign/runtime';
import { inThisTrace } from '@countersign/telemetry';
import { isDataError } from './sql-state.js';

interface Waiting<Item, Answer> {
  item: Item;
  key: string;
  /** A batch is written in the trace of its first item. */
  write: (items: Item[]) => Promise<Answer[]>;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

const MAX_BATCH = 2_000;
/** Fewer than this are not worth a commit beside one that is in flight. */
const MIN_SIDE_BATCH = 64;
const MAX_WAITING = 100_000;

/**
 * Turns a write of many items into a call for one. Calls that arrive while a write is in flight share the
 * next one; a lone call waits for nothing. Calls with one key are written one after another, in order.
 * `write` returns an answer for each item, in order. With `atOnce`, a long queue is shared among that many writes,
 * each on a core of the server: use it only where items with different keys cannot affect each other.
 */
export function gather<Item, Answer>(
  keyOf: (item: Item) => string,
  write: (items: Item[]) => Promise<Answer[]>,
  { atOnce = 1 } = {},
): (item: Item) => Promise<Answer> {
  let queue: Waiting<Item, Answer>[] = [];
  const busy = new Set<string>();
  let writing = 0;

  function takeBatch(): Waiting<Item, Answer>[] {
    const sharers = Math.min(atOnce - writing, Math.floor(queue.length / MIN_SIDE_BATCH));
    if (writing > 0 && sharers === 0) return [];
    const size = Math.min(MAX_BATCH, Math.ceil(queue.length / Math.max(sharers, 1)));
    const batch: Waiting<Item, Answer>[] = [];
    queue = queue.filter((waiting) => {
      if (batch.length === size || busy.has(waiting.key)) return true;
      busy.add(waiting.key);
      batch.push(waiting);
      return false;
    });
    return batch;
  }

  async function serve(batch: Waiting<Item, Answer>[]): Promise<void> {
    try {
      const answers = await (batch[0]?.write ?? write)(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve(answers[index] as Answer));
    } catch (error) {
      if (batch.length > 1 && isDataError(error)) {
        // Halve until the bad item stands alone, so that it fails none of its neighbours.
        await serve(batch.slice(0, batch.length >> 1));
        await serve(batch.slice(batch.length >> 1));
      } else {
        for (const { reject } of batch) reject(error);
      }
    }
  }

  function drain(): void {
    const batch = takeBatch();
    if (batch.length === 0) return;
    writing++;
    void serve(batch).then(() => {
      writing--;
      for (const { key } of batch) busy.delete(key);
      drain();
    });
    drain();
  }

  return (item) =>
    new Promise((resolve, reject) => {
      if (queue.length >= MAX_WAITING) {
        throw new Refusal('overloaded', `More than ${MAX_WAITING} operations are waiting for the database.`);
      }
      queue.push({ item, key: keyOf(item), write: inThisTrace(write), resolve, reject });
      if (queue.length === 1 || queue.length === MIN_SIDE_BATCH) queueMicrotask(drain);
    });
}
