import { printResult, requireStack, type CommonOptions } from '../command.js';
import { describeDeployment } from './deploy.js';

export default async function approve(options: CommonOptions & { as: string }, id: string): Promise<void> {
  const deployment = await (await requireStack(options)).client(options.as).approveDeployment(id);
  printResult(options, deployment, describeDeployment(deployment));
}
