import type { CountersignClient, FollowUp, NewRelease } from '@countersign/client';
import type { UserOptions } from '../../options.js';
import { describeAmount, temporalWebLink } from '../../output/payment-text.js';
import { printResult } from '../../output/print.js';
import { requireSystem } from '../../system/system.js';
import { sendOnce } from './send-once.js';

interface Options extends UserOptions {
  note: string;
  id?: string;
}

export function returnPayment(options: Options & { reason: string }, payment: string): Promise<void> {
  const { note, reason } = options;
  return ask(options, (client, correlationId) =>
    client.returnPayment({ correlationId, payment, note, returnReason: reason.toUpperCase() }),
  );
}

export function releaseFunds(
  options: Options & Pick<NewRelease, 'to' | 'authority'>,
  payment: string,
): Promise<void> {
  const { note, to, authority } = options;
  return ask(options, (client, correlationId) =>
    client.releaseFunds({ correlationId, payment, note, to, authority }),
  );
}

async function ask(
  options: Options,
  send: (client: CountersignClient, correlationId: string) => Promise<FollowUp>,
): Promise<void> {
  const system = await requireSystem(options);
  const client = system.client(options.as);
  const followUp = await sendOnce('request', options.id, (correlationId) => send(client, correlationId));
  printResult(options, followUp, `${describe(followUp)}\n${temporalWebLink(system.urls, followUp)}`);
  if (followUp.endedAt && followUp.status !== 'settled') process.exitCode = 1;
}

function describe({
  kind,
  correlationId,
  amount,
  toAccount,
  status,
  reason,
  reasonText,
  requestedBy,
}: FollowUp): string {
  const why = reason ? ` (${reason}: ${reasonText ?? ''})` : '';
  const next =
    status === 'in_review' ? `\nTwo officers other than ${requestedBy} decide it in the console.` : '';
  return `The ${kind} ${correlationId} of ${describeAmount(amount)} to ${toAccount}: ${status}${why}${next}`;
}
