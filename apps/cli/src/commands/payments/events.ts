import type { UserOptions } from '../../options.js';
import { readerGone } from '../../output/closed-output.js';
import { printResult } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

export default async function events(options: UserOptions & { after?: string }): Promise<void> {
  const client = await clientOf(options);
  for await (const event of client.watchEvents({ after: options.after, signal: readerGone })) {
    const { cursor, at, saga, correlationId, status, reason = '' } = event;
    printResult(options, event, `${cursor}  ${at}  ${saga}/${correlationId}  ${status} ${reason}`.trim());
  }
}
