import type { NewPayment } from '@countersign/client';
import { payments } from '@countersign/contracts';
import type { Stack } from '@countersign/local-stack';
import { connect } from '@countersign/rpc';
import type { ServiceError } from '@grpc/grpc-js';
import { HttpClient } from './http-client.js';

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

export async function restCaller(stack: Stack): Promise<Caller> {
  const http = new HttpClient(stack.urls.payments);
  const signedIn = { authorization: `Bearer ${await stack.token('client')}` };
  const send = (payment: NewPayment) => http.send('/v1/payments', signedIn, payment);
  return {
    settle: (payment) => untilEnded(async () => JSON.parse((await send(payment)).text) as Answer),
    async offer(payment) {
      const { status, headers, text } = await send(payment);
      if (status === 429 && headers['retry-after']) return false;
      if (status < 300) return true;
      throw new Error(`Expected a payment or a 429, but got ${text}.`);
    },
    close: () => http.close(),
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
