import { printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';
import { describeDeployment } from './deploy.js';

export default async function approve(
  options: CommonOptions & { as: string },
  id: string,
  including: string[],
): Promise<void> {
  const deployment = await (await requireStack(options)).client(options.as).approveDeployment(id, including);
  printResult(options, deployment, describeDeployment(deployment));
}
