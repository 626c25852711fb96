import { discoverLazily } from '@countersign/auth';
import { log } from '@countersign/runtime';
import fastifyStatic from '@fastify/static';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Settings } from '../settings.js';

/** The console's files and its configuration, which hold no data and need no token, and every answer's headers. */
export async function serveConsole(
  app: NestFastifyApplication,
  settings: Settings,
  folder: string,
): Promise<void> {
  const fastify = app.getHttpAdapter().getInstance();
  const headers = {
    'content-security-policy': contentSecurityPolicy(settings, []),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
    'cache-control': 'no-store',
  };
  fastify.addHook('onRequest', (_request, reply, done) => {
    reply.headers(headers);
    done();
  });

  fastify.get('/console-config.json', () => ({
    issuer: settings.OIDC_ISSUER,
    clientId: settings.CONSOLE_CLIENT_ID,
    scope: settings.CONSOLE_SCOPE,
    audience: settings.OIDC_AUDIENCE,
    rolesClaim: settings.OIDC_ROLES_CLAIM,
    paymentsUrl: settings.PAYMENTS_URL,
    temporalWebUrl: settings.TEMPORAL_WEB_URL ?? null,
    temporalNamespace: settings.TEMPORAL_NAMESPACE,
  }));

  await app.register(fastifyStatic, { root: folder, dotfiles: 'ignore', serve: false });
  const discover = discoverLazily(settings.OIDC_ISSUER, settings.CONSOLE_CLIENT_ID);
  fastify.get<{ Params: { '*': string } }>(
    '/*',
    async ({ params: { '*': path }, headers: { accept } }, reply) => {
      // An asset's name has the hash of its content.
      if (path.startsWith('assets/')) return reply.sendFile(path, { maxAge: '1y', immutable: true });
      // The console reads its own address, so each of its pages is the same file.
      const isPage =
        path === '' || (accept?.includes('text/html') && !/^(process-api|health|v1)\b/.test(path));
      if (!isPage) return reply.sendFile(path);
      const policy = contentSecurityPolicy(settings, await endpointsOf(discover));
      return reply.header('content-security-policy', policy).sendFile('index.html', { cacheControl: false });
    },
  );
}

/** What the browser calls at the provider, which need not be on the issuer's origin. */
async function endpointsOf(discover: ReturnType<typeof discoverLazily>): Promise<string[]> {
  try {
    const { token_endpoint, revocation_endpoint } = (await discover()).serverMetadata();
    return [token_endpoint ?? [], revocation_endpoint ?? []].flat();
  } catch (err) {
    // The page is served all the same, and says that nobody can sign in.
    log.warn({ err }, 'the sign-in provider could not be asked for its endpoints');
    return [];
  }
}

function contentSecurityPolicy({ OIDC_ISSUER, PAYMENTS_URL }: Settings, endpoints: string[]): string {
  const origins = new Set([OIDC_ISSUER, PAYMENTS_URL, ...endpoints].map((url) => new URL(url).origin));
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "font-src 'self'",
    `connect-src 'self' ${[...origins].join(' ')}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
