import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Deployment } from '@countersign/client';
import { printResult, requireStack, type CommonOptions } from '../command.js';

export default async function deploy(
  options: CommonOptions & { as: string },
  paths: string[],
): Promise<void> {
  const files = await Promise.all(paths.map(readModel));
  const repeated = files.find(({ name }, index) => files.findIndex((other) => other.name === name) !== index);
  if (repeated)
    throw new Error(`Two of the files are named ${repeated.name}. A deployment knows its files by name.`);

  const deployment = await (await requireStack(options)).client(options.as).deploy(files);
  printResult(options, deployment, describeDeployment(deployment));
}

export function describeDeployment({ id, name, awaitingApproval }: Deployment): string {
  const state = awaitingApproval
    ? `It does not run until a second person approves it: countersign approve ${id} --as USER`
    : 'It is live.';
  return `Deployment ${id} (${name}). ${state}`;
}

async function readModel(path: string) {
  try {
    return { name: basename(path), content: await readFile(path) };
  } catch (cause) {
    throw new Error(`Could not read ${path}: ${(cause as Error).message}`, { cause });
  }
}
