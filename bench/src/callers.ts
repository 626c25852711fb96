import { once } from 'node:events';
import { Agent, request, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { NewPayment } from '@countersign/client';
import { payments } from '@countersign/contracts';
import type { Stack } from '@countersign/local-stack';
import { connect } from '@countersign/rpc';
import type { ServiceError } from '@grpc/grpc-js';

type Answer = { status?: unknown } | undefined;

export interface Caller {
  /** Rejects unless it ends as `settled`. */
  settle(payment: NewPayment): Promise<void>;
  /** Sends it once. Resolves to false if it is turned away with a time to retry, and rejects on any other failure. */
  offer(payment: NewPayment): Promise<boolean>;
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
  const send = async (payment: NewPayment) =>
    (await client.initiatePayment(payment as payments.InitiatePaymentRequest)).payment;
  return {
    settle: (payment) => untilEnded(() => send(payment)),
    offer: (payment) =>
      send(payment).then(
        () => true,
        (error: unknown) => {
          if ((error as Partial<ServiceError>).metadata?.get('grpc-retry-pushback-ms').length) return false;
          throw error;
        },
      ),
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
  async function send(payment: NewPayment): Promise<[IncomingMessage, Answer]> {
    const call = request(`${stack.urls.payments}/v1/payments`, { method: 'POST', agent, headers });
    const [response] = (await once(call.end(JSON.stringify(payment)), 'response')) as [IncomingMessage];
    return [response, (await json(response)) as Answer];
  }
  return {
    settle: (payment) => untilEnded(async () => (await send(payment))[1]),
    async offer(payment) {
      const [{ statusCode = 0, headers: told }, answer] = await send(payment);
      if (statusCode === 429 && told['retry-after']) return false;
      if (statusCode < 300) return true;
      throw new Error(`Expected a payment or a 429, but got ${JSON.stringify(answer)}.`);
    },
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
