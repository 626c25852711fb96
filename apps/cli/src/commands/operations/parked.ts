import type { ParkedMessage, ParkedMessageDetail, ServiceName } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { printResult, table } from '../../output/print.js';
import { allItems } from '../../system/all-pages.js';
import { SERVICES, clientOf } from '../../system/system.js';

/** Each service numbers its own, so here a message's id is `payments:1` or `tasks:1`. */
export async function list(options: UserOptions & { state: ParkedMessage['state'] }): Promise<void> {
  const client = await clientOf(options);
  const messages: ParkedMessage[] = [];
  for (const service of SERVICES) {
    const parked = await allItems<ParkedMessage>((last, limit) =>
      client.listParked(service, { state: options.state, before: last?.id, limit }),
    );
    for (const message of parked) messages.push({ ...message, id: `${service}:${message.id}` });
  }
  const rows = messages.map(({ id, parkedAt, kind = '?', correlationId = '?', cause }) => [
    id,
    parkedAt,
    kind,
    correlationId,
    cause,
  ]);
  printResult(options, messages, rows.length > 0 ? table(rows) : `No message is ${options.state}.`);
}

export async function show(options: UserOptions, id: string): Promise<void> {
  const client = await clientOf(options);
  const message = { ...(await client.getParked(...parseId(id))), id };
  printResult(options, message, JSON.stringify(message, null, 2));
}

export async function replay(options: UserOptions, id: string): Promise<void> {
  const client = await clientOf(options);
  printEnd(options, id, await client.replayParked(...parseId(id)));
}

export async function discard(options: UserOptions & { reason: string }, id: string): Promise<void> {
  const client = await clientOf(options);
  printEnd(options, id, await client.discardParked(...parseId(id), options.reason));
}

function printEnd(options: UserOptions, id: string, message: ParkedMessageDetail): void {
  printResult(options, { ...message, id }, `Message ${id} was ${message.state}.`);
}

function parseId(id: string): [ServiceName, string] {
  const [, service, number] = /^(payments|tasks):(\d+)$/.exec(id) ?? [];
  if (number === undefined)
    throw new Error(`Expected an id from "parked list", such as tasks:1, but got "${id}".`);
  return [service as ServiceName, number];
}
