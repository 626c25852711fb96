import { TokenVerifier, issuerSettings } from '@countersign/auth';
import { CATALOGUE, DOMAIN_NAMES, domainSettings, serveDomains } from '@countersign/domain-catalogue';
import { createHttpApp } from '@countersign/http';
import { RpcServer, tlsSettings } from '@countersign/rpc';
import { commaList, readEnvironment, runService, serviceSettings } from '@countersign/runtime';
import { startTracing } from '@countersign/telemetry/start';
import { z } from 'zod';

const byOption = new Map(DOMAIN_NAMES.map((name) => [CATALOGUE[name].schema.schema.replace('_', '-'), name]));

const settingsSchema = z.object({
  ...serviceSettings,
  ...issuerSettings,
  ...tlsSettings,
  ...domainSettings,
  /** Which of them this process serves; all by default. */
  DOMAINS: commaList.pipe(z.array(z.enum([...byOption.keys()])).min(1)).default([...byOption.keys()]),
});

await runService('domains', async (onStop) => {
  const settings = readEnvironment(settingsSchema);
  await startTracing('domains', onStop);
  const names = [...byOption].filter(([option]) => settings.DOMAINS.includes(option)).map(([, name]) => name);
  const verifier = new TokenVerifier(settings);

  const server = new RpcServer(verifier, settings);
  const databases = await serveDomains(server, names, settings);
  onStop(() => Promise.all(databases.map((db) => db.close())));
  await server.listen(settings.HOST, settings.GRPC_PORT);
  onStop(() => server.close());

  const readiness = { databases: () => Promise.all(databases.map((db) => db.ping())) };
  const app = await createHttpApp({ modules: [], verifier, readiness });
  await app.listen(settings.HTTP_PORT, settings.HOST);
  onStop(() => app.close());
});
