import type { UserOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

export default async function cancel(options: UserOptions, id: string): Promise<void> {
  const client = await clientOf(options);
  await client.cancelSaga((await client.getTimeline(id)).saga, id);
  const { saga, status, explanation } = await client.getTimeline(id);
  printResult(options, { correlationId: id, saga, status }, `The ${saga} ${id}: ${explanation.standing}`);
  if (['settled', 'blocked', 'completed'].includes(status)) process.exitCode = 1;
}
