import { AuditKeys, AuditTrail } from '@countersign/audit';
import { recordCalls } from '@countersign/audit-api';
import { ServiceTokens, TokenVerifier } from '@countersign/auth';
import { seam as seamContract } from '@countersign/contracts';
import { Database } from '@countersign/database';
import { connectDomains } from '@countersign/domain-catalogue';
import { Operations, createPaymentSide, paymentGauges, paymentSideSchema } from '@countersign/payments';
import { RpcServer, connect } from '@countersign/rpc';
import type { OnStop } from '@countersign/runtime';
import { STEP_RETRIES, retryTailMs } from '@countersign/saga';
import {
  Backlog,
  EventFeed,
  Pause,
  EventLog,
  TemporalWorkflows,
  diagnoser,
  publishEvents,
} from '@countersign/saga-host';
import { connectTemporal } from '@countersign/saga-worker';
import { Seam, seamGauges } from '@countersign/seam';
import { activityInfo } from '@temporalio/activity';
import { Client } from '@temporalio/client';
import { isExemptFromAudit } from './audit.js';
import { serveGrpcApi } from './grpc/serve-grpc-api.js';
import { startHousekeeping } from './housekeeping.js';
import { createRestApi } from './rest/create-rest-api.js';
import type { Settings } from './settings.js';
import { startWorker } from './worker.js';

/** Wires the service. What stops first is registered last: callers, then the worker, then what both use. */
export async function startPaymentService(settings: Settings, onStop: OnStop): Promise<void> {
  const tokens = new ServiceTokens(settings);
  const verifier = new TokenVerifier(settings);
  const [db, connected, connection] = await Promise.all([
    Database.open({ url: settings.DATABASE_URL, ...paymentSideSchema }),
    connectDomains(settings, tokens),
    connectTemporal(settings),
  ]);
  const address = settings.SEAM_PEER;
  const taskSide =
    address === undefined
      ? undefined
      : connect(seamContract.ConversationServiceDefinition, {
          address,
          tokens,
          tls: settings,
          deadlineMs: 5_000,
        });
  onStop(() => {
    taskSide?.close();
    return Promise.all([db.close(), connected.close(), connection.close()]);
  });

  const namespace = settings.TEMPORAL_NAMESPACE;
  const client = new Client({ connection, namespace });
  const retries = { ...STEP_RETRIES, attemptMs: settings.STEP_ATTEMPT_MS };
  const timings = { retries, stuckAfterMs: settings.STUCK_AFTER_MS };
  const { domains } = connected;
  const pause = new Pause(db);
  const side = createPaymentSide({
    db,
    domains,
    taskSide,
    retries,
    workflows: (definitionOf) => new TemporalWorkflows(client, definitionOf, timings, settings.CONSOLE_URL),
    pause,
    backlog: new Backlog(db, settings.MAX_BACKLOG),
    modelGrants: settings.MODEL_GRANTS,
    isRetry: () => !activityInfo().isLocal,
    policy: {
      ourBic: settings.BANK_BIC,
      timeZone: settings.BANK_TIME_ZONE,
      hitDeadlineMs: settings.HIT_DEADLINE_MS,
      referralDeadlineMs: settings.REFERRAL_DEADLINE_MS,
    },
  });
  const { host } = side;

  const audit = new AuditTrail({ db, keys: AuditKeys.fromFile(settings.AUDIT_KEYS_FILE) });
  audit.startSealing();
  onStop(() => audit.stop());

  const server = new RpcServer(verifier, settings, recordCalls(audit, isExemptFromAudit));
  const seam = new Seam({ db, side: 'saga', handler: host.seamHandler, settings, tokens });
  const events = new EventLog(db).start();
  onStop(() => Promise.all([seam.close(), events.stop()]));
  const { kafka } = seam;
  if (kafka) onStop(publishEvents(db, events, (records) => kafka.send('events', records)));

  const operations = new Operations({
    ...side,
    db,
    diagnose: diagnoser(client),
    retryTailMs: retryTailMs(retries),
  });
  if (settings.RUN.includes('worker')) {
    onStop(await startWorker(connection, namespace, side, operations));
    onStop(startHousekeeping(db, host, client, settings));
  }

  const api = settings.RUN.includes('api')
    ? { ...side, audit, db, domains, operations, pause, seam, feed: new EventFeed(events, host.definitions) }
    : undefined;
  if (api) serveGrpcApi(server, api);
  seam.start(server);
  await server.listen(settings.HOST, settings.GRPC_PORT);

  const readiness = {
    database: () => db.ping(),
    temporal: () =>
      client.withDeadline(Date.now() + 2_000, () => client.workflowService.describeNamespace({ namespace })),
    ...seam.readiness,
  };
  const gauges = [...paymentGauges({ db, domains, operations, pause }), seamGauges(db)];
  const app = await createRestApi(api, { verifier, readiness, gauges, consoleUrl: settings.CONSOLE_URL });
  await app.listen(settings.HTTP_PORT, settings.HOST);
  onStop(() => Promise.all([app.close(), server.close()]));
}
