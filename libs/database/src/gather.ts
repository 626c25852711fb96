import { Refusal } from '@countersign/runtime';
import { inThisTrace } from '@countersign/telemetry';
import { isDataError } from './sql-state.js';

interface Waiting<Item, Answer> {
  item: Item;
  /** A batch is written in the trace of its first item. */
  write: (items: Item[]) => Promise<Answer[]>;
  resolve: (answer: Answer) => void;
  reject: (error: unknown) => void;
}

const MAX_BATCH = 2_000;
const MAX_WAITING = 100_000;

/**
 * Turns a write of many items into a call for one. Calls that arrive while a write is in flight share the
 * next one; a lone call waits for nothing. No batch holds one key twice, and calls with one key keep their order.
 * `write` returns an answer for each item, in order.
 */
export function gather<Item, Answer>(
  keyOf: (item: Item) => string,
  write: (items: Item[]) => Promise<Answer[]>,
): (item: Item) => Promise<Answer> {
  let queue: Waiting<Item, Answer>[] = [];
  let draining = false;

  function takeBatch(): Waiting<Item, Answer>[] {
    const batch = new Map<string, Waiting<Item, Answer>>();
    queue = queue.filter((waiting) => {
      if (batch.size === MAX_BATCH) return true;
      const key = keyOf(waiting.item);
      if (batch.has(key)) return true;
      batch.set(key, waiting);
      return false;
    });
    return [...batch.values()];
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

  async function drain(): Promise<void> {
    while (queue.length > 0) await serve(takeBatch());
    draining = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      if (queue.length >= MAX_WAITING) {
        throw new Refusal('overloaded', `More than ${MAX_WAITING} operations are waiting for the database.`);
      }
      queue.push({ item, write: inThisTrace(write), resolve, reject });
      if (draining) return;
      draining = true;
      queueMicrotask(() => void drain());
    });
}
