import type { UserOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

export default async function refuse(options: UserOptions & { reason: string }, id: string): Promise<void> {
  await (await clientOf(options)).refuseDeployment(id, options.reason);
  printResult(options, { id, state: 'refused' }, `Deployment ${id} is refused. It will never run.`);
}
