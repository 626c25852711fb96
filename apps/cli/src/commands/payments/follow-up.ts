import { randomUUID } from 'node:crypto';
import { ApiError, type CountersignClient, type FollowUp, type NewRelease } from '@countersign/client';
import { printProgress, printResult, type CommonOptions } from '../../output/print.js';
import { requireStack } from '../../system/system.js';
import { describeAmount, temporalWebLink } from '../../output/payment-text.js';

interface Options extends CommonOptions {
  note: string;
  id?: string;
  as: string;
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
  const stack = await requireStack(options);
  const correlationId = options.id ?? randomUUID();
  const followUp = await send(stack.client(options.as), correlationId).catch((error: unknown) => {
    const refused = error instanceof ApiError && error.status < 500;
    if (!refused) printProgress(`It may have been taken. To repeat it safely, add --id ${correlationId}`);
    throw error;
  });
  printResult(options, followUp, `${describe(followUp)}\n${temporalWebLink(stack.urls, followUp)}`);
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
