import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { NewPayment } from '@countersign/client';
import { payments } from '@countersign/contracts';
import type { Stack } from '@countersign/local-stack';
import { connect } from '@countersign/rpc';

type Answer = { status?: unknown } | undefined;

export interface Caller {
  /** Rejects unless it ends as `settled`. */
  settle(payment: NewPayment): Promise<void>;
  close(): void;
}

export async function grpcCaller(stack: Stack): Promise<Caller> {
  const token = await stack.token('client');
  const tokens = { token: () => Promise.resolve(token) };
  const client = connect(payments.PaymentServiceDefinition, {
    address: stack.urls.paymentsGrpc,
    tokens,
    deadlineMs: 30_000,
  });
  return {
    settle: (payment) => untilEnded(async () => (await client.initiatePayment(payment as payments.InitiatePaymentRequest)).payment),
    close: () => client.close(),
  };
}

/** On `node:http`, since the load shares its cores with what it measures, and `fetch` takes several times more. */
export async function restCaller(stack: Stack): Promise<Caller> {
  const agent = new Agent({ keepAlive: true });
  const headers = {
    authorization: `Bearer ${await stack.token('client')}`,
    'content-type': 'application/json',
  };
  return {
    settle: (payment) =>
      untilEnded(async () => {
        const call = request(`${stack.urls.payments}/v1/payments`, { method: 'POST', agent, headers });
        const [response] = (await once(call.end(JSON.stringify(payment)), 'response')) as [IncomingMessage];
        return (await json(response)) as Answer;
      }),
    close: () => agent.destroy(),
  };
}

/** A call says `processing` after 2 s. A client then sends it again, and so does this, with the clock running. */
async function untilEnded(send: () => Promise<Answer>): Promise<void> {
  let answer = await send();
  for (let repeats = 0; answer?.status === 'processing' && repeats < 30; repeats++) answer = await send();
  requireSettled(answer);
}

export function requireSettled(answer: Answer): void {
  if (answer?.status !== 'settled')
    throw new Error(`Expected a settled payment, but got ${JSON.stringify(answer)}.`);
}
