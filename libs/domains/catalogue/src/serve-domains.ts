import { Roles } from '@countersign/auth';
import type { ServiceDefinition } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import type { Handlers, RpcServer } from '@countersign/rpc';
import { CATALOGUE, openDomain, type DomainName } from './catalogue.js';
import { databaseUrlOf, type DomainSettings } from './connect-domains.js';

/** Adds these domains to a server that is not listening yet, and returns their databases. */
export function serveDomains(
  server: RpcServer,
  names: DomainName[],
  settings: DomainSettings,
): Promise<Database[]> {
  return Promise.all(
    names.map(async (name) => {
      const { db, service } = await openDomain(name, databaseUrlOf(name, settings), settings);
      const definition: ServiceDefinition = CATALOGUE[name].definition;
      server.serve(definition, service as Handlers<ServiceDefinition>, [Roles.domains]);
      return db;
    }),
  );
}
