import type { ParkedMessage, ParkedMessageDetail, ServiceName } from '@countersign/client';
import { SERVICES, printResult, table, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';

type Options = CommonOptions & { as: string };

const PAGE = 200;

/** Each service numbers its own, so here a message's id is `payments:1` or `tasks:1`. */
export async function list(options: Options & { state: ParkedMessage['state'] }): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  const messages: ParkedMessage[] = [];
  for (const service of SERVICES) {
    for (let before: string | undefined, more = true; more;) {
      const { items } = await client.listParked(service, { state: options.state, before, limit: PAGE });
      messages.push(...items.map((message) => ({ ...message, id: `${service}:${message.id}` })));
      before = items.at(-1)?.id;
      more = items.length === PAGE;
    }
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

export async function show(options: Options, id: string): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  const message = { ...(await client.getParked(...parseId(id))), id };
  printResult(options, message, JSON.stringify(message, null, 2));
}

export async function replay(options: Options, id: string): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  printEnd(options, id, await client.replayParked(...parseId(id)));
}

export async function discard(options: Options & { reason: string }, id: string): Promise<void> {
  const client = (await requireStack(options)).client(options.as);
  printEnd(options, id, await client.discardParked(...parseId(id), options.reason));
}

function printEnd(options: Options, id: string, message: ParkedMessageDetail): void {
  printResult(options, { ...message, id }, `Message ${id} was ${message.state}.`);
}

function parseId(id: string): [ServiceName, string] {
  const [, service, number] = /^(payments|tasks):(\d+)$/.exec(id) ?? [];
  if (number === undefined)
    throw new Error(`Expected an id from "parked list", such as tasks:1, but got "${id}".`);
  return [service as ServiceName, number];
}
