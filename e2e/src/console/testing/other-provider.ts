import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider, { type Configuration } from 'oidc-provider';

export const STRANGER = { subject: '7f0c1e52-9b1d-4c55-8a37-2d6f3f0b9e11', name: 'Example Officer' };
const [CLIENT, AUDIENCE, SCOPE] = ['desk', 'https://bank.example/api', 'work'];

/**
 * A provider that is all that the demo's is not. Only discovery is on the issuer's origin, an access token takes a
 * scope, roles are nested, subjects are opaque, and sessions cannot be ended. It signs everybody in as `STRANGER`.
 */
export async function startOtherProvider(consoleUrl: string) {
  const [front, back] = await Promise.all([listen(), listen()]);
  const issuer = `http://${hostOf(front)}`;
  const provider = new Provider(issuer, configuration(consoleUrl));
  const seen = { logins: 0, grants: [] as unknown[], revoked: 0 };
  provider.on('grant.success', ({ oidc }) => seen.grants.push(oidc.params?.grant_type));
  provider.on('refresh_token.destroyed', () => seen.revoked++);
  provider.use(async (context, next) => {
    if (!context.path.startsWith('/interaction/')) {
      await next();
      return;
    }
    seen.logins++;
    const grant = new provider.Grant({ accountId: STRANGER.subject, clientId: CLIENT });
    grant.addOIDCScope('openid profile');
    grant.addResourceScope(AUDIENCE, SCOPE);
    const result = { login: { accountId: STRANGER.subject }, consent: { grantId: await grant.save() } };
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  });

  const serve = provider.callback();
  back.on('request', (request, response) => void serve(request, response));
  front.on('request', (request, response) => {
    // The provider names its endpoints after the host that it was asked under.
    request.headers.host = hostOf(back);
    if (request.url === '/.well-known/openid-configuration') void serve(request, response);
    else response.writeHead(404).end();
  });

  return {
    seen,
    settings: {
      OIDC_ISSUER: issuer,
      OIDC_AUDIENCE: AUDIENCE,
      OIDC_ROLES_CLAIM: 'realm_access.roles',
      CONSOLE_CLIENT_ID: CLIENT,
      CONSOLE_SCOPE: `openid profile ${SCOPE}`,
    },
    close() {
      for (const server of [front, back]) server.close().closeAllConnections();
    },
  };
}

function configuration(consoleUrl: string): Configuration {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  return {
    clients: [
      {
        client_id: CLIENT,
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code', 'refresh_token'],
        redirect_uris: [`${consoleUrl}/`],
      },
    ],
    jwks: { keys: [key] },
    cookies: { keys: ['of a test'] },
    claims: { profile: ['name'] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, RefreshToken: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      rpInitiatedLogout: { enabled: false },
      revocation: { enabled: true, allowedPolicy: () => true },
      resourceIndicators: {
        defaultResource: () => AUDIENCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ accessTokenFormat: 'jwt', scope: SCOPE }),
      },
    },
    clientBasedCORS: () => true,
    issueRefreshToken: () => true,
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, name: STRANGER.name }) }),
    extraTokenClaims: (_context, { scope }) =>
      scope === SCOPE
        ? { name: STRANGER.name, realm_access: { roles: ['compliance', 'compliance-supervisors'] } }
        : {},
  };
}

async function listen(): Promise<Server> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

const hostOf = (server: Server) => `127.0.0.1:${(server.address() as AddressInfo).port}`;
