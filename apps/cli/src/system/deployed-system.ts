import { ServiceTokens, clientSettings, issuerSettings } from '@countersign/auth';
import type { ClientOptions } from '@countersign/client';
import { readEnvironment } from '@countersign/runtime';
import { z } from 'zod';
import type { System } from './system.js';

const address = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/$/, ''));

const deployment = z.object({
  PAYMENTS_URL: address,
  TASKS_URL: address,
  TEMPORAL_WEB_URL: address.optional(),
  TEMPORAL_NAMESPACE: z.string().optional(),
  // `fetch` would quote a token that is no header value in its error.
  TOKEN: z
    .string()
    .trim()
    .regex(/^[\w.~+/=-]+$/, 'must be the token alone, without "Bearer"')
    .optional(),
  OIDC_CLIENT_ID: z.string().optional(),
});

/** Where a deployed system is and how to sign in to it, from the environment. */
export async function readDeployment(): Promise<ClientOptions & Pick<System, 'urls'>> {
  const settings = readEnvironment(deployment);
  return {
    urls: {
      payments: settings.PAYMENTS_URL,
      tasks: settings.TASKS_URL,
      console: settings.TASKS_URL,
      temporalWeb: settings.TEMPORAL_WEB_URL,
      temporalNamespace: settings.TEMPORAL_NAMESPACE,
    },
    token: settings.TOKEN ?? (await signIn(settings.OIDC_CLIENT_ID)),
  };
}

/** At once, since a command that waits out outages would take a wrong secret for one. */
async function signIn(clientId: string | undefined): Promise<() => Promise<string>> {
  if (clientId === undefined) {
    throw new Error(
      'A deployed system needs COUNTERSIGN_TOKEN, or COUNTERSIGN_OIDC_ISSUER with COUNTERSIGN_OIDC_CLIENT_ID and COUNTERSIGN_OIDC_CLIENT_SECRET.',
    );
  }
  const settings = readEnvironment(z.object({ ...issuerSettings, ...clientSettings }));
  const tokens = new ServiceTokens(settings);
  await tokens.token().catch((cause: unknown) => {
    const { error, status, message } = cause as Error & { error?: string; status?: number };
    const why = status === 401 ? 'the id or the secret is wrong' : (error ?? message);
    throw new Error(`Could not sign in as ${clientId} at ${settings.OIDC_ISSUER}: ${why}.`, { cause });
  });
  return () => tokens.token();
}
