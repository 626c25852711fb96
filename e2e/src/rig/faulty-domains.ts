import { Roles, TokenVerifier } from '@countersign/auth';
import type { ServiceDefinition } from '@countersign/contracts';
import { CATALOGUE, DOMAIN_NAMES, connectDomains, type Domains } from '@countersign/domain-catalogue';
import { RpcServer } from '@countersign/rpc';
import { createTestDatabase } from '@countersign/testing';
import type { Rig } from './rig.js';

/** Stands between the saga and a domain's method: `call` makes the real call, if and when it chooses to. */
export type Fault = (call: () => Promise<unknown>) => Promise<unknown>;

export interface FaultyDomains {
  /** For the payment service, so that it calls these. */
  settings: Record<string, string>;
  /** The real ones, with no faults. */
  domains: Domains;
  databaseUrls: Record<string, string>;
  /** Applies to each call of `method` that names the CorrelationID, until the returned function is called. */
  inject(method: string, correlationId: string, fault: Fault): () => void;
  close(): Promise<unknown>;
}

/** The real domains, each on a database of its own, served over gRPC from the test's process. */
export async function serveFaultyDomains({ stack }: Rig): Promise<FaultyDomains> {
  const databaseUrls: Record<string, string> = {};
  for (const { setting } of Object.values(CATALOGUE)) {
    databaseUrls[`${setting}_DATABASE_URL`] = (await createTestDatabase(stack.urls.postgres)).url;
  }
  const connected = await connectDomains(
    { DATABASE_URL: '', ...databaseUrls },
    { token: () => stack.token('payments-service') },
  );
  const faults = new Set<{ method: string; correlationId: string; fault: Fault }>();

  const server = new RpcServer(
    new TokenVerifier({
      OIDC_ISSUER: stack.urls.signIn,
      OIDC_AUDIENCE: 'countersign',
      OIDC_ROLES_CLAIM: 'roles',
    }),
  );
  for (const name of DOMAIN_NAMES) {
    const real = connected.domains[name] as Record<string, (request: unknown) => Promise<unknown>>;
    const handlers = Object.entries(real).map(([method, call]) => {
      const handler = (request: unknown) => {
        const found = [...faults].find(
          (f) => f.method === method && JSON.stringify(request).includes(f.correlationId),
        );
        return found ? found.fault(() => call(request)) : call(request);
      };
      return [method, handler] as const;
    });
    server.serve<ServiceDefinition>(CATALOGUE[name].definition, Object.fromEntries(handlers), [
      Roles.domains,
    ]);
  }
  const address = `127.0.0.1:${await server.listen('127.0.0.1', 0)}`;

  return {
    settings: Object.fromEntries(
      Object.values(CATALOGUE).map(({ setting }) => [`${setting}_ADDRESS`, address]),
    ),
    domains: connected.domains,
    databaseUrls,
    inject(method, correlationId, fault) {
      const entry = { method, correlationId, fault };
      faults.add(entry);
      return () => void faults.delete(entry);
    },
    close: () => server.close().then(() => connected.close()),
  };
}
