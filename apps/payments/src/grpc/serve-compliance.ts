import { compliance as contract } from '@countersign/contracts';
import type { RpcServer } from '@countersign/rpc';
import { ACCESS } from '../access.js';
import type { Api } from '../api.js';

export function serveCompliance(server: RpcServer, { compliance, stoppedHits }: Api): void {
  server.serve(
    contract.ComplianceServiceDefinition,
    {
      importWatchlists: async ({ files, source }, caller) => ({
        items: await compliance.importLists(caller, files, source),
      }),
      listWatchlists: (query) => compliance.lists(query),
      listWatchlistChanges: async (query) => ({ items: await compliance.difference(query) }),
      decideWatchlist: async (request, caller) => ({ list: await compliance.decide(caller, request) }),
      screenName: (request) => compliance.screenName(request),
      listClearances: async (query) => ({ items: await compliance.clearances(query) }),
      listClearanceUses: async (query) => ({ items: await compliance.usesOfClearance(query) }),
      revokeClearance: async (request, caller) => ({
        clearance: await compliance.revokeClearance(caller, request),
      }),
      listStoppedHits: async (query) => ({ items: await stoppedHits.page(query) }),
    },
    {
      importWatchlists: ACCESS.operate,
      listWatchlists: ACCESS.readLists,
      listWatchlistChanges: ACCESS.readLists,
      decideWatchlist: ACCESS.decideLists,
      screenName: ACCESS.readLists,
      listClearances: ACCESS.readHits,
      listClearanceUses: ACCESS.readHits,
      revokeClearance: ACCESS.revokeClearances,
      listStoppedHits: ACCESS.readHits,
    },
  );
}
