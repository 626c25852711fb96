import type { Deployment } from '@countersign/client';
import { printProgress, printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';
import { readModelFile } from '../../input/read-file.js';

export default async function deploy(
  options: CommonOptions & { as: string; note?: string },
  paths: string[],
): Promise<void> {
  const files = await Promise.all(paths.map(readModelFile));
  const repeated = files.find(({ name }, index) => files.findIndex((other) => other.name === name) !== index);
  if (repeated)
    throw new Error(`Two of the files are named ${repeated.name}. A deployment knows its files by name.`);

  const deployment = await (
    await requireStack(options)
  )
    .client(options.as)
    .deploy(files, { note: options.note });
  for (const { field, message } of deployment.warnings ?? []) printProgress(`Warning: ${field}, ${message}`);
  printResult(options, deployment, describeDeployment(deployment));
}

export function describeDeployment({ id, name, awaitingApproval }: Deployment): string {
  const state = awaitingApproval
    ? `It does not run until a second person approves it: countersign approve ${id} --as USER`
    : 'It is live.';
  return `Deployment ${id} (${name}). ${state}`;
}
