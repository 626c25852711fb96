import { once } from 'node:events';
import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PARTS } from '../parts/parts.js';
import { LOOPBACK, PORTS_PER_STACK, isPortFree } from '../processes/ports.js';
import { ORPHAN_TIMEOUT_S } from '../processes/watchdog.js';
import type { Progress } from '../progress.js';
import { LISTENERS, portsFrom, type Listener } from './addresses.js';
import { askStack, readRecord, recordFile, type StackHealth, type StackRecord } from './record.js';

/**
 * Makes this process the one stack of a data folder, checks that its ports are free, and serves its health check.
 * Returns the function that gives the folder up.
 */
export async function claimFolder(
  folder: string,
  record: StackRecord,
  health: () => Promise<StackHealth>,
  progress: Progress,
): Promise<() => void> {
  const previous = readRecord(folder);
  if (previous) {
    if (await askStack(previous, 'live')) throw alreadyUp(folder);
    await waitForLeftovers(previous, progress);
    if (readRecord(folder)?.id === previous.id) rmSync(recordFile(folder), { force: true });
  }
  await assertPortsFree(record);

  // A record counts only while its health check answers, so that must come first.
  const server = createServer((request, response) => {
    response.writeHead(200, {
      'stack-id': record.id,
      'content-type': 'application/json',
      connection: 'close',
    });
    if (request.url === '/health') void health().then((answer) => response.end(JSON.stringify(answer)));
    else response.end('{}');
  });
  await once(server.listen(portsFrom(record.portBase).supervisor, LOOPBACK), 'listening');
  try {
    createRecord(folder, record);
  } catch (error) {
    server.close();
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? alreadyUp(folder) : error;
  }
  return () => {
    rmSync(recordFile(folder), { force: true });
    server.close();
  };
}

/** A link appears whole, and fails if the name is taken. */
function createRecord(folder: string, record: StackRecord): void {
  const draft = `${recordFile(folder)}.${record.id}`;
  writeFileSync(draft, JSON.stringify(record), { mode: 0o600, flush: true });
  try {
    linkSync(draft, recordFile(folder));
  } finally {
    rmSync(draft);
  }
}

function alreadyUp(folder: string): Error {
  const pid = String(readRecord(folder)?.pid);
  return new Error(
    `A stack is already up on ${folder}, as process ${pid}. Stop it, or choose another folder with --data.`,
  );
}

/** The watchdogs of a stack that was killed are stopping its parts, which takes a moment. */
async function waitForLeftovers(previous: StackRecord, { onProgress, signal }: Progress): Promise<void> {
  if (!(await firstTaken(previous))) return;
  onProgress?.('The last run was killed; waiting for its processes to stop');
  const deadline = Date.now() + (ORPHAN_TIMEOUT_S + 10) * 1000;
  while (Date.now() < deadline && (await firstTaken(previous))) await sleep(100, undefined, { signal });
}

async function assertPortsFree(record: StackRecord): Promise<void> {
  const listener = await firstTaken(record);
  if (!listener) return;
  const [offset, purpose] = LISTENERS[listener];
  throw new Error(
    `Port ${record.portBase + offset}, needed for ${purpose}, is taken by another program. ` +
      `Stop that program, or choose ${PORTS_PER_STACK} other ports with --port-base.`,
  );
}

async function firstTaken({ portBase, parts }: StackRecord): Promise<Listener | undefined> {
  const ports = portsFrom(portBase);
  for (const listener of [...parts.flatMap((part) => PARTS[part].listeners), 'supervisor' as const]) {
    if (!(await isPortFree(ports[listener]))) return listener;
  }
  return undefined;
}
