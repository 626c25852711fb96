import type { Deployment } from '@countersign/client';
import { readNamedFile } from '../../input/read-file.js';
import type { UserOptions } from '../../options.js';
import { printProgress, printResult } from '../../output/print.js';
import { clientOf } from '../../system/system.js';

export default async function deploy(
  options: UserOptions & { note?: string },
  paths: string[],
): Promise<void> {
  const files = await Promise.all(paths.map(readNamedFile));
  const repeated = files.find(({ name }, index) => files.findIndex((other) => other.name === name) !== index);
  if (repeated)
    throw new Error(`Two of the files are named ${repeated.name}. A deployment knows its files by name.`);

  const deployment = await (await clientOf(options)).deploy(files, { note: options.note });
  for (const { field, message } of deployment.warnings ?? []) printProgress(`Warning: ${field}, ${message}`);
  printResult(options, deployment, describeDeployment(deployment));
}

export function describeDeployment({ id, name, awaitingApproval, sagasAwaitApproval }: Deployment): string {
  const until = `until a second person approves it: countersign approve ${id} --as USER`;
  const live = sagasAwaitApproval ? `It runs, but starts no payment or other saga ${until}` : 'It is live.';
  const state = awaitingApproval ? `It does not run ${until}` : live;
  return `Deployment ${id} (${name}). ${state}`;
}
