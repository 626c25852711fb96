import { printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';

export default async function refuse(
  options: CommonOptions & { as: string; reason: string },
  id: string,
): Promise<void> {
  await (await requireStack(options)).client(options.as).refuseDeployment(id, options.reason);
  printResult(options, { id, state: 'refused' }, `Deployment ${id} is refused. It will never run.`);
}
