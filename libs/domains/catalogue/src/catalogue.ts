import * as contracts from '@countersign/contracts';
import { Database } from '@countersign/database';
import { generalLedger, generalLedgerSchema } from '@countersign/general-ledger';
import { positionKeeping, positionKeepingSchema } from '@countersign/position-keeping';
import { risk, riskSchema } from '@countersign/risk';
import { screening, screeningSchema, type ScreeningSettings } from '@countersign/screening';

/** The four domains: each one's contract, schema, implementation, and the word for it in the environment. */
export const CATALOGUE = {
  positionKeeping: {
    setting: 'POSITION_KEEPING',
    definition: contracts.positionKeeping.PositionKeepingServiceDefinition,
    schema: positionKeepingSchema,
    create: positionKeeping,
  },
  risk: {
    setting: 'RISK',
    definition: contracts.risk.RiskServiceDefinition,
    schema: riskSchema,
    create: risk,
  },
  screening: {
    setting: 'SCREENING',
    definition: contracts.screening.ScreeningServiceDefinition,
    schema: screeningSchema,
    create: screening,
  },
  generalLedger: {
    setting: 'GENERAL_LEDGER',
    definition: contracts.generalLedger.GeneralLedgerServiceDefinition,
    schema: generalLedgerSchema,
    create: generalLedger,
  },
} as const;

export type DomainName = keyof typeof CATALOGUE;

export const DOMAIN_NAMES = Object.keys(CATALOGUE) as DomainName[];

/** All that the saga and the reconciliation ever see of the domains. */
export type Domains = { [Name in DomainName]: contracts.Service<(typeof CATALOGUE)[Name]['definition']> };

/** A domain writes in batches, so it needs few connections. */
const POOL_SIZE = 5;

export async function openDomain(
  name: DomainName,
  url: string,
  settings: Partial<ScreeningSettings>,
): Promise<{ db: Database; service: Domains[DomainName] }> {
  const db = await Database.open({ url, poolSize: POOL_SIZE, ...CATALOGUE[name].schema });
  return { db, service: CATALOGUE[name].create(db, () => new Date(), settings) };
}
