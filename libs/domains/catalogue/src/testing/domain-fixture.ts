import { randomUUID } from 'node:crypto';
import { TokenVerifier } from '@countersign/auth';
import { RpcServer } from '@countersign/rpc';
import { TestIssuer, createTestDatabase } from '@countersign/testing';
import { CATALOGUE, DOMAIN_NAMES, type Domains } from '../catalogue.js';
import { connectDomains } from '../connect-domains.js';
import { serveDomains } from '../serve-domains.js';

export const WAYS = ['in process', 'over gRPC'] as const;

export interface DomainFixture {
  /** Two nodes on the same databases, so that a race is the database's to settle. */
  nodes: [Domains, Domains];
  close(): Promise<void>;
}

/** The four domains, each on a database of its own. */
export async function startDomains(way: (typeof WAYS)[number]): Promise<DomainFixture> {
  const closers: (() => Promise<unknown>)[] = [];
  const issuer = await TestIssuer.start();
  closers.push(() => issuer.close());
  const tokens = { token: () => issuer.token('payments-service') };
  const settingsOf = (suffix: string, valueOf: (index: number) => string) => ({
    DATABASE_URL: '',
    ...Object.fromEntries(
      DOMAIN_NAMES.map((name, index) => [`${CATALOGUE[name].setting}_${suffix}`, valueOf(index)]),
    ),
  });

  const databases = await Promise.all(DOMAIN_NAMES.map(() => createTestDatabase()));
  closers.push(...databases.map((database) => () => database.drop()));
  const own = settingsOf('DATABASE_URL', (index) => databases[index]?.url ?? '');

  async function node(): Promise<Domains> {
    let settings = own;
    if (way === 'over gRPC') {
      const server = new RpcServer(new TokenVerifier(issuer.settings));
      const served = await serveDomains(server, DOMAIN_NAMES, own);
      const port = await server.listen('127.0.0.1', 0);
      closers.push(() => Promise.all([server.close(), ...served.map((db) => db.close())]));
      settings = settingsOf('ADDRESS', () => `127.0.0.1:${port}`);
    }
    const connected = await connectDomains(settings, tokens);
    closers.push(() => connected.close());
    return connected.domains;
  }

  return {
    nodes: [await node(), await node()],
    async close() {
      for (const close of closers.reverse()) await close();
    },
  };
}

export const newId = (): string => randomUUID().slice(0, 30);

export const euros = (value: string): { value: string; currency: string } => ({ value, currency: 'EUR' });

export const only = (...correlationIds: string[]) => ({
  selection: { correlationIds, after: '', upTo: '', limit: 0 },
});
