import { printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';

export default async function cancel(options: CommonOptions & { as: string }, id: string): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  await client.cancelSaga((await client.getTimeline(id)).saga, id);
  const { saga, status, explanation } = await client.getTimeline(id);
  printResult(options, { correlationId: id, saga, status }, `The ${saga} ${id}: ${explanation.standing}`);
  if (['settled', 'blocked', 'completed'].includes(status)) process.exitCode = 1;
}
