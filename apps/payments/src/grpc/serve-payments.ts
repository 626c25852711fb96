import { payments as paymentsContract, timelines as timelinesContract } from '@countersign/contracts';
import type { RpcServer } from '@countersign/rpc';
import { ACCESS } from '../access.js';
import type { Api } from '../api.js';

export function servePayments(server: RpcServer, { payments, timelines }: Api): void {
  server.serve(
    paymentsContract.PaymentServiceDefinition,
    {
      initiatePayment: async (request, caller) => ({
        payment: await payments.initiate(caller, request),
      }),
      retrievePayment: async ({ correlationId }, caller) => ({
        payment: await payments.read(caller, correlationId),
      }),
      cancelPayment: async ({ correlationId }, caller) => ({
        payment: await payments.cancel(caller, correlationId),
      }),
      searchPayments: (request, caller) => payments.search(caller, request),
    },
    {
      initiatePayment: ACCESS.pay,
      retrievePayment: ACCESS.read,
      cancelPayment: ACCESS.cancel,
      searchPayments: ACCESS.read,
    },
  );
  server.serve(
    timelinesContract.TimelineServiceDefinition,
    {
      retrieveTimeline: async ({ correlationId }, caller) => ({
        timeline: await timelines.read(caller, correlationId),
      }),
    },
    ACCESS.read,
  );
}
