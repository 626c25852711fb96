import type { UserOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { clientOf } from '../../system/system.js';
import { describeDeployment } from './deploy.js';

export default async function approve(options: UserOptions, id: string, including: string[]): Promise<void> {
  const deployment = await (await clientOf(options)).approveDeployment(id, including);
  printResult(options, deployment, describeDeployment(deployment));
}
