import {
  payments as paymentsContract,
  sagas as sagasContract,
  timelines as timelinesContract,
} from '@countersign/contracts';
import type { RpcServer } from '@countersign/rpc';
import { parseJson, type Run } from '@countersign/saga-host';
import { ACCESS } from '../access.js';
import type { Api } from '../api.js';
import { sagaView } from '../saga-view.js';
import { serveAccounts } from './serve-accounts.js';
import { serveCompliance } from './serve-compliance.js';
import { serveFollowUps } from './serve-follow-ups.js';
import { serveRiskRules } from './serve-risk-rules.js';

export function serveGrpcApi(server: RpcServer, api: Api): void {
  const { payments, timelines, host, feed } = api;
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
  serveFollowUps(server, api);
  serveCompliance(server, api);
  server.serve(
    timelinesContract.TimelineServiceDefinition,
    {
      retrieveTimeline: async ({ correlationId }, caller) => ({
        timeline: await timelines.read(caller, correlationId),
      }),
    },
    ACCESS.read,
  );

  serveAccounts(server, api);
  serveRiskRules(server, api);

  const answer = (run: Run, replayed?: boolean) => {
    const { input, ...view } = sagaView(host, run, replayed);
    return { run: { ...view, inputJson: JSON.stringify(input) } };
  };
  server.serve(
    sagasContract.SagaServiceDefinition,
    {
      async startSaga({ saga, correlationId, inputJson }, caller) {
        const { run, replayed } = await host.sagas.start(
          saga,
          caller,
          { correlationId },
          parseJson(inputJson),
        );
        return answer(run, replayed);
      },
      retrieveSaga: async ({ saga, correlationId }, caller) =>
        answer(await host.sagas.read(saga, caller, correlationId)),
      cancelSaga: async ({ saga, correlationId }, caller) =>
        answer(await host.sagas.cancel(saga, caller, correlationId)),
      watchEvents: (request, caller, { ended }) => feed.watch(caller, request, ended),
    },
    // Each saga says who may start it and who may see it.
    'signed-in',
  );
}
