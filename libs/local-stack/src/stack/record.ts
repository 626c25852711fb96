import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PartName, SeamTransport } from '../parts/part.js';
import { httpUrl, portsFrom } from './addresses.js';

/** What a stack writes into its data folder while it runs. One that was killed leaves it behind. */
export interface StackRecord {
  /** Tells this run from whatever else may answer on its port later. */
  id: string;
  pid: number;
  portBase: number;
  seam: SeamTransport;
  parts: PartName[];
}

/** What a running stack answers on its health check. */
export interface StackHealth {
  ready: boolean;
  pids: Partial<Record<PartName, number>>;
  /** Why each thing that is not ready is not. */
  waitingFor: Partial<Record<PartName | 'demoData', string>>;
}

const ANSWER_TIMEOUT_MS = 15_000;

export const recordFile = (folder: string) => join(folder, 'running.json');

export function readRecord(folder: string): StackRecord | undefined {
  try {
    return JSON.parse(readFileSync(recordFile(folder), 'utf8')) as StackRecord;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Asks the recorded stack whether it is `live`, or for its `health`. Undefined means that it no longer runs. */
export async function askStack(
  record: StackRecord,
  question: 'live' | 'health',
): Promise<Response | undefined> {
  const url = `${httpUrl(portsFrom(record.portBase).supervisor)}/${question}`;
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
    return response.headers.get('stack-id') === record.id ? response : undefined;
  } catch (cause) {
    if ((cause as Error).name !== 'TimeoutError') return undefined;
    throw new Error(`The stack's process ${record.pid} does not answer. Is it suspended?`, { cause });
  }
}
