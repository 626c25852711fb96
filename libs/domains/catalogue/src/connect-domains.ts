import type { TokenSource } from '@countersign/auth';
import { connect, type TlsSettings } from '@countersign/rpc';
import { serviceSettings } from '@countersign/runtime';
import { screeningSettings, type ScreeningSettings } from '@countersign/screening';
import { z } from 'zod';
import { CATALOGUE, DOMAIN_NAMES, openDomain, type DomainName, type Domains } from './catalogue.js';

type Prefix = (typeof CATALOGUE)[DomainName]['setting'];

/** For each domain, the gRPC address of whoever serves it, or a database of its own for it to run in process. */
const whereabouts = Object.fromEntries(
  Object.values(CATALOGUE).flatMap(({ setting }) => [
    [`${setting}_ADDRESS`, z.string().optional()],
    [`${setting}_DATABASE_URL`, serviceSettings.DATABASE_URL.optional()],
  ]),
) as Record<`${Prefix}_${'ADDRESS' | 'DATABASE_URL'}`, z.ZodOptional<z.ZodString>>;

export const domainSettings = { ...whereabouts, ...screeningSettings };

export type DomainSettings = z.output<z.ZodObject<typeof whereabouts>> &
  Partial<ScreeningSettings> & { DATABASE_URL: string };

export interface ConnectedDomains {
  domains: Domains;
  close(): Promise<unknown>;
}

/** Long enough for a reconciliation's sums. A saga's step gives up sooner, by its own policy. */
const DEADLINE_MS = 60_000;

export async function connectDomains(
  settings: DomainSettings & TlsSettings,
  tokens: TokenSource,
): Promise<ConnectedDomains> {
  const closers: (() => unknown)[] = [];
  const entries = await Promise.all(
    DOMAIN_NAMES.map(async (name) => {
      const { setting, definition } = CATALOGUE[name];
      const address = settings[`${setting}_ADDRESS`];
      if (address !== undefined) {
        const client = connect(definition, { address, tokens, tls: settings, deadlineMs: DEADLINE_MS });
        closers.push(() => client.close());
        return [name, client];
      }
      const { db, service } = await openDomain(name, databaseUrlOf(name, settings), settings);
      closers.push(() => db.close());
      return [name, service];
    }),
  );
  return {
    domains: Object.fromEntries(entries) as Domains,
    close: () => Promise.all(closers.map((close) => close())),
  };
}

export function databaseUrlOf(name: DomainName, settings: DomainSettings): string {
  return settings[`${CATALOGUE[name].setting}_DATABASE_URL`] ?? settings.DATABASE_URL;
}
