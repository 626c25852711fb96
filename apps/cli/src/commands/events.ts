import { printResult, requireStack, type CommonOptions } from '../command.js';

export default async function events(options: CommonOptions & { as: string; after?: string }): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  for await (const event of client.watchEvents({ after: options.after })) {
    const { cursor, at, saga, correlationId, status, reason = '' } = event;
    printResult(options, event, `${cursor}  ${at}  ${saga}/${correlationId}  ${status} ${reason}`.trim());
  }
}
