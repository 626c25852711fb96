// For an adapter that puts a bank's own system behind a domain's contract.
import { Roles, TokenVerifier, issuerSettings } from '@countersign/auth';
import { SUITES } from '@countersign/contract-suite';
import type { Service, ServiceDefinition } from '@countersign/contracts';
import { RpcServer, tlsSettings, type Handlers } from '@countersign/rpc';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';

export {
  answerEach,
  conflict,
  digestOf,
  done,
  journalEntry,
  newAccount,
  newBooking,
  newReservation,
  refusedBy,
  undone,
  unsigned,
} from '@countersign/domain-kit';
export { formatMoney, parseInternalAccount } from '@countersign/money';
export { Refusal, correlationId } from '@countersign/runtime';

/** A method that is left out answers UNIMPLEMENTED. */
export type Implementations = {
  [Name in keyof typeof SUITES]?: Partial<Parameters<(typeof SUITES)[Name]['probe']>[0]>;
};

const domainName = z.enum(Object.keys(SUITES) as (keyof typeof SUITES)[]);

const serverSettings = z.object({
  ...issuerSettings,
  ...tlsSettings,
  HOST: z.string().default('127.0.0.1'),
  GRPC_PORT: z.int(),
});

/** Serves them over gRPC, with health and reflection, to callers whose token has the role `domains`. */
export async function serve(
  implementations: Implementations,
  options: z.input<typeof serverSettings>,
): Promise<{ port: number; close(): Promise<void> }> {
  const settings = parseOrRefuse(serverSettings, options);
  const server = new RpcServer(new TokenVerifier(settings), settings);
  for (const [name, given] of Object.entries(implementations)) {
    const { definition } = SUITES[domainName.parse(name)];
    server.serve(definition, withTheRest(definition, given as Service<ServiceDefinition>), [Roles.domains]);
  }
  return { port: await server.listen(settings.HOST, settings.GRPC_PORT), close: () => server.close() };
}

function withTheRest(
  { methods }: ServiceDefinition,
  given: Service<ServiceDefinition>,
): Handlers<ServiceDefinition> {
  const handlers = Object.entries(methods).map(([method, { name }]) => {
    const lacking = () => Promise.reject(new Refusal('unsupported', `The bank's core has no ${name}.`));
    return [method, given[method]?.bind(given) ?? lacking];
  });
  return Object.fromEntries(handlers) as Handlers<ServiceDefinition>;
}
