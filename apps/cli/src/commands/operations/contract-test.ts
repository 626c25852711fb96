import { ServiceTokens, clientSettings, issuerSettings, type TokenSource } from '@countersign/auth';
import { SUITES, runSuite, type Result, type Suite, type SuiteName } from '@countersign/contract-suite';
import { findStack } from '@countersign/local-stack';
import { currencyCode } from '@countersign/money';
import { connect, tlsSettings } from '@countersign/rpc';
import { parseOrRefuse, readEnvironment } from '@countersign/runtime';
import { z } from 'zod';
import type { CommonOptions } from '../../options.js';
import { printProgress, printResult, table } from '../../output/print.js';

interface Options extends CommonOptions {
  address: string;
  secondAddress?: string;
  currency: string;
  listedName?: string;
  holdSeconds: number;
  only?: string;
}

/** As long as the payment service itself waits. */
const DEADLINE_MS = 60_000;
/** PERMISSION_DENIED and UNAUTHENTICATED. */
const NOT_LET_IN = [7, 16];

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\]):\d+$/;

const address = z.string().regex(/^[^\s/]+:\d{1,5}$/, 'must be HOST:PORT');
const flags = z.object({
  '--address': address,
  '--second-address': address.optional(),
  '--currency': currencyCode,
  '--hold-seconds': z.number().max(7 * 86_400, 'must be at most a week'),
});
const environment = z.object({
  ...tlsSettings,
  DOMAIN_TOKEN: z.string().optional(),
  OIDC_CLIENT_ID: z.string().optional(),
});

export default async function contractTest(options: Options, domain: SuiteName): Promise<void> {
  const { address, secondAddress = address, currency, listedName } = options;
  parseOrRefuse(flags, {
    '--address': address,
    '--second-address': options.secondAddress,
    '--currency': currency,
    '--hold-seconds': options.holdSeconds,
  });
  const settings = readEnvironment(environment);
  const suite = narrowed(SUITES[domain], options.only);
  const calling = { tokens: await tokensOf(settings, options), tls: settings, deadlineMs: DEADLINE_MS };
  const nodes = [address, secondAddress].map((at) => connect(suite.definition, { address: at, ...calling }));

  const holdMs = options.holdSeconds * 1_000;
  const results: Result[] = [];
  try {
    for await (const result of runSuite(suite, {
      nodes: [nodes[0], nodes[1]],
      currency,
      listedName,
      holdMs,
    })) {
      results.push(result);
      if (!options.json) console.log(describe(result));
    }
  } catch (error) {
    printProgress(`Nothing was checked, since ${domain} could not be called. ${(error as Error).message}`);
    if (NOT_LET_IN.includes((error as { code?: number }).code ?? 0)) {
      printProgress("Give a token in COUNTERSIGN_DOMAIN_TOKEN, or the payment service's OIDC settings.");
    }
    process.exitCode = 2;
    return;
  } finally {
    for (const node of nodes) node.close();
  }

  const count = (outcome: Result['outcome']) => results.filter((result) => result.outcome === outcome).length;
  const passed = count('broken') === 0;
  const summary = `${count('kept')} promises kept, ${count('broken')} broken, ${count('skipped')} skipped.`;
  printResult(options, { domain, passed, results }, `\n${domain} ${passed ? 'passes' : 'fails'}: ${summary}`);
  if (!passed) process.exitCode = 1;
}

/** The last check stays, since it tidies up. */
function narrowed(suite: Suite<unknown>, only: string | undefined): Suite<unknown> {
  if (only === undefined) return suite;
  const ids = suite.checks.map(({ id }) => id);
  if (!ids.includes(only)) throw new Error(`--only: must be one of ${ids.join(', ')}`);
  return { ...suite, checks: suite.checks.filter(({ id }) => id === only || id === ids.at(-1)) };
}

async function tokensOf(
  { DOMAIN_TOKEN, OIDC_CLIENT_ID }: z.output<typeof environment>,
  { data, address, secondAddress = address }: Options,
): Promise<TokenSource> {
  if (DOMAIN_TOKEN !== undefined) return { token: () => Promise.resolve(DOMAIN_TOKEN) };
  if (OIDC_CLIENT_ID !== undefined) {
    return new ServiceTokens(readEnvironment(z.object({ ...issuerSettings, ...clientSettings })));
  }
  // A local stack's token never leaves this machine.
  const stack = LOOPBACK.test(address) && LOOPBACK.test(secondAddress) ? await findStack(data) : undefined;
  return { token: async () => (stack ? stack.token('payments-service') : 'none') };
}

function describe({ outcome, id, promise, detail }: Result): string {
  const word = outcome === 'broken' ? 'BROKEN' : outcome;
  return table([
    [word.padEnd(7), id.padEnd(18), promise],
    ...(detail === undefined ? [] : [['', '', detail]]),
  ]);
}
