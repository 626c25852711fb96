import { printResult, type CommonOptions } from '../../output/print.js';
import { readerGone } from '../../output/closed-output.js';
import { requireStack } from '../../system/system.js';

export default async function events(options: CommonOptions & { as: string; after?: string }): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  for await (const event of client.watchEvents({ after: options.after, signal: readerGone })) {
    const { cursor, at, saga, correlationId, status, reason = '' } = event;
    printResult(options, event, `${cursor}  ${at}  ${saga}/${correlationId}  ${status} ${reason}`.trim());
  }
}
