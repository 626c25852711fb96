import { riskRules as contract } from '@countersign/contracts';
import type { RpcServer } from '@countersign/rpc';
import { ACCESS } from '../access.js';
import type { Api } from '../api.js';

export function serveRiskRules(server: RpcServer, { riskRules }: Api): void {
  server.serve(
    contract.RiskRulesServiceDefinition,
    {
      retrieveRiskRules: async ({ version }) => ({
        ruleSet: await (version === undefined ? riskRules.inForce() : riskRules.read(version)),
      }),
      listRiskRules: (request) => riskRules.history(request),
      replaceRiskRules: async (request, caller) => ({ ruleSet: await riskRules.replace(caller, request) }),
    },
    {
      retrieveRiskRules: ACCESS.readRiskRules,
      listRiskRules: ACCESS.readRiskRules,
      replaceRiskRules: ACCESS.setRiskRules,
    },
  );
}
