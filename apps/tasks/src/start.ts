import { join } from 'node:path';
import { AuditModule } from '@countersign/audit-api';
import { Roles, ServiceTokens, TokenVerifier } from '@countersign/auth';
import { TaskSide, listOpenConversations } from '@countersign/cases';
import { seam as seamContract } from '@countersign/contracts';
import { jobGauges } from '@countersign/engine';
import { createHttpApp } from '@countersign/http';
import { RpcServer } from '@countersign/rpc';
import { packageRoot, type OnStop } from '@countersign/runtime';
import { Seam, SeamModule, seamGauges } from '@countersign/seam';
import { serveConsole } from './console/serve-console.js';
import { engineOptionsOf } from './engine-options.js';
import { TASK_API } from './rest/api-description.js';
import { FlowableErrorFilter } from './rest/flowable/flowable-error.filter.js';
import { addLinks } from './rest/flowable/links.js';
import { RestModule } from './rest/rest.module.js';
import { acceptUploads } from './rest/uploads.js';
import type { Settings } from './settings.js';

/** The shipped models are deployed before anything listens, so nobody else can be the first to take their keys. */
export async function startTaskService(
  settings: Settings,
  onStop: OnStop,
  consoleFolder = join(packageRoot(), 'dist', 'console'),
): Promise<{ url: string; grpcPort: number }> {
  const side = await TaskSide.open(await engineOptionsOf(settings));
  onStop(() => side.close());
  const { db, handler } = side;
  const verifier = new TokenVerifier(settings);

  const seam = new Seam({ db, side: 'engine', handler, settings, tokens: new ServiceTokens(settings) });
  const rpc = new RpcServer(verifier, settings);
  rpc.serve(
    seamContract.ConversationServiceDefinition,
    { listOpenConversations: (request) => listOpenConversations(db, request) },
    [Roles.seam],
  );
  seam.start(rpc);
  onStop(() => seam.close());
  const grpcPort = await rpc.listen(settings.HOST, settings.GRPC_PORT);
  onStop(() => rpc.close());

  const app = await createHttpApp({
    modules: [RestModule.of(side), SeamModule.of(seam), AuditModule.of(side.engine.audit)],
    verifier,
    readiness: { database: () => db.ping(), ...seam.readiness },
    gauges: [seamGauges(db), jobGauges(db)],
    bodyLimitBytes: 4 * 1024 * 1024,
    description: TASK_API,
    filter: new FlowableErrorFilter(),
  });
  addLinks(app);
  await acceptUploads(app);
  await serveConsole(app, settings, consoleFolder);
  await app.listen(settings.HTTP_PORT, settings.HOST);
  onStop(() => app.close());

  side.engine.audit.startSealing();
  if (settings.JOBS_AT_ONCE > 0) side.engine.startJobs();
  return { url: await app.getUrl(), grpcPort };
}
