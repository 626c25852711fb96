import { resolve } from 'node:path';
import { CountersignClient } from '@countersign/client';
import type { SeamTransport } from '../parts/part.js';
import { signToken } from '../sign-in/tokens.js';
import { portsFrom, urlsOf, type Urls } from './addresses.js';
import { askStack, readRecord, type StackHealth } from './record.js';
import { Secrets } from './secrets.js';

/** What it takes to use a stack, from its own process or any other. */
export interface StackAccess {
  folder: string;
  /** The process that runs the stack. */
  pid: number;
  seam: SeamTransport;
  urls: Urls;
  secrets: Secrets;
  /** A bearer token for a demo user, or for `payments-service` or `tasks-service`. */
  token: (user: string) => Promise<string>;
  /** Calls both services as that user, with one token. */
  client: (user: string) => CountersignClient;
  health: () => Promise<StackHealth>;
}

/** The stack that runs on a data folder, if one does. It may not be ready yet. */
export async function findStack(dataFolder: string): Promise<StackAccess | undefined> {
  const folder = resolve(dataFolder);
  const record = readRecord(folder);
  if (!record || !(await askStack(record, 'live'))) return undefined;
  return accessTo(folder, record, async () => {
    const answer = await askStack(record, 'health');
    if (!answer) throw new Error(`The stack on ${folder} has stopped.`);
    return (await answer.json()) as StackHealth;
  });
}

export function accessTo(
  folder: string,
  { pid, portBase, seam }: { pid: number; portBase: number; seam: SeamTransport },
  health: () => Promise<StackHealth>,
): StackAccess {
  const secrets = new Secrets(folder);
  const urls = urlsOf(portsFrom(portBase), secrets.postgresPassword);
  const token = (user: string) => signToken(urls.signIn, secrets.tokenKey, user);
  const client = (user: string) => {
    let bearer: Promise<string> | undefined;
    return new CountersignClient({ urls, token: () => (bearer ??= token(user)) });
  };
  return { folder, pid, seam, urls, secrets, token, client, health };
}
