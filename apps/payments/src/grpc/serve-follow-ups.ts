import { followUps as contract } from '@countersign/contracts';
import type { FollowUpView } from '@countersign/payments';
import type { RpcServer } from '@countersign/rpc';
import { ACCESS } from '../access.js';
import type { Api } from '../api.js';

const answer = async (view: Promise<FollowUpView>) => ({ followUp: await view });

export function serveFollowUps(server: RpcServer, { followUps }: Api): void {
  server.serve(
    contract.FollowUpServiceDefinition,
    {
      initiateReturn: (request, caller) => answer(followUps.initiate('return', caller, request)),
      retrieveReturn: ({ correlationId }, caller) => answer(followUps.read('return', caller, correlationId)),
      cancelReturn: ({ correlationId }, caller) => answer(followUps.cancel('return', caller, correlationId)),
      initiateRelease: (request, caller) => answer(followUps.initiate('release', caller, request)),
      retrieveRelease: ({ correlationId }, caller) =>
        answer(followUps.read('release', caller, correlationId)),
      cancelRelease: ({ correlationId }, caller) =>
        answer(followUps.cancel('release', caller, correlationId)),
    },
    {
      initiateReturn: ACCESS.followUp,
      retrieveReturn: ACCESS.readFollowUp,
      cancelReturn: ACCESS.followUp,
      initiateRelease: ACCESS.followUp,
      retrieveRelease: ACCESS.readFollowUp,
      cancelRelease: ACCESS.followUp,
    },
  );
}
