import { runSuite, type Result, type Suite } from '@countersign/contract-suite';
import type { Domains } from '../catalogue.js';

const listedName = 'Listed Trading';

/** Each suite's name, and its domain's. */
export const DOMAINS = [
  ['position-keeping', 'positionKeeping'],
  ['risk', 'risk'],
  ['screening', 'screening'],
  ['general-ledger', 'generalLedger'],
];

export async function loadList({ screening }: Domains): Promise<void> {
  const entries = [{ id: '1', name: listedName, aliases: [], programmes: [] }];
  await screening.updateWatchlist({ source: 'test', actor: 'test', entries });
}

export async function resultsOf<Service>(
  suite: Suite<Service>,
  nodes: [Service, Service?],
): Promise<Result[]> {
  const results = [];
  for await (const result of runSuite(suite, { nodes, currency: 'EUR', listedName, holdMs: 20 }))
    results.push(result);
  return results;
}
