import { printResult, type CommonOptions } from '../command.js';
import { readerGone } from '../closed-output.js';
import { requireStack } from '../system.js';

export default async function events(options: CommonOptions & { as: string; after?: string }): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  for await (const event of client.watchEvents({ after: options.after, signal: readerGone })) {
    const { cursor, at, saga, correlationId, status, reason = '' } = event;
    printResult(options, event, `${cursor}  ${at}  ${saga}/${correlationId}  ${status} ${reason}`.trim());
  }
}
