import { resolve } from 'node:path';
import { CountersignClient } from '@countersign/client';
import { findStack, type StackAccess } from '@countersign/local-stack';
import type { CommonOptions, UserOptions } from '../options.js';

export const SERVICES = ['payments', 'tasks'] as const;

/** What a command needs of the system that it calls, be that a local stack or a deployed one. */
export interface System {
  urls: { console: string; temporalWeb?: string | undefined; temporalNamespace?: string | undefined };
  /** A deployed system knows the caller by their credentials, whichever demo user is the command's default. */
  client(demoUser: string): CountersignClient;
}

/** The deployed system that the environment names, or else the stack on the data folder. */
export async function requireSystem(options: CommonOptions): Promise<System> {
  const { COUNTERSIGN_PAYMENTS_URL, COUNTERSIGN_TASKS_URL } = process.env;
  if (!COUNTERSIGN_PAYMENTS_URL && !COUNTERSIGN_TASKS_URL) return requireLocalStack(options);

  // To ignore either would pay from the wrong bank, or as the wrong person.
  const [forLocal] = options.named;
  if (forLocal) {
    throw new Error(
      `--${forLocal} is for a local stack, but COUNTERSIGN_PAYMENTS_URL or COUNTERSIGN_TASKS_URL names a deployed system. Drop one or the other.`,
    );
  }
  const { readDeployment } = await import('./deployed-system.js');
  const { urls, token } = await readDeployment();
  return { urls, client: () => new CountersignClient({ urls, token }) };
}

export async function clientOf(options: UserOptions): Promise<CountersignClient> {
  return (await requireSystem(options)).client(options.as);
}

export async function requireLocalStack({ data }: CommonOptions): Promise<StackAccess> {
  const stack = await findStack(data);
  if (stack) return stack;
  throw new Error(noStack(data));
}

export function noStack(data: string): string {
  return `No stack is up on ${resolve(data)}. Start one with "countersign up", or name its folder with --data.`;
}
