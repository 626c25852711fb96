import { sagas as contract } from '@countersign/contracts';
import type { RpcServer } from '@countersign/rpc';
import { parseJson, type Run } from '@countersign/saga-host';
import type { Api } from '../api.js';
import { sagaView } from '../saga-view.js';

export function serveSagas(server: RpcServer, { host, feed }: Api): void {
  const answer = (run: Run, replayed?: boolean) => {
    const { input, ...view } = sagaView(host, run, replayed);
    return { run: { ...view, inputJson: JSON.stringify(input) } };
  };
  server.serve(
    contract.SagaServiceDefinition,
    {
      async startSaga({ saga, correlationId, inputJson }, caller) {
        const { run, replayed } = await host.sagas.start(
          saga,
          caller,
          { correlationId },
          parseJson(inputJson),
        );
        return answer(run, replayed);
      },
      retrieveSaga: async ({ saga, correlationId }, caller) =>
        answer(await host.sagas.read(saga, caller, correlationId)),
      cancelSaga: async ({ saga, correlationId }, caller) =>
        answer(await host.sagas.cancel(saga, caller, correlationId)),
      watchEvents: (request, caller, { ended }) => feed.watch(caller, request, ended),
    },
    // Each saga says who may start it and who may see it.
    'signed-in',
  );
}
