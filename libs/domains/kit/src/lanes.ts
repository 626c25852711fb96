import { gather } from '@countersign/database';

const LONG_LIST = 100;

/**
 * Gathers the items of short lists and of long ones apart, so that a single payment never queues behind a file.
 * Where both need one row, it waits for one batch of the file at most.
 */
export function inLanes<Item, Answer>(
  ...gathering: Parameters<typeof gather<Item, Answer>>
): (item: Item, listLength: number) => Promise<Answer> {
  const [short, long] = [gather(...gathering), gather(...gathering)];
  return (item, listLength) => (listLength < LONG_LIST ? short : long)(item);
}
