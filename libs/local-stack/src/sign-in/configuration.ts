import { createPrivateKey } from 'node:crypto';
import type { ClientMetadata, Configuration } from 'oidc-provider';
import type { Secrets } from '../stack/secrets.js';
import { errorPage, signedOutPage, signingOutPage } from './pages.js';
import { TOKEN_KEY } from './tokens.js';
import {
  AUDIENCE,
  CONSOLE_CLIENT,
  MACHINE_CLIENTS,
  ROLES_CLAIM,
  TOKEN_LIFETIME_S,
  rolesOf,
} from './users.js';

const RESOURCE = `urn:${AUDIENCE}`;

/** Sessions and refresh tokens are kept in memory. Access tokens are JWTs, and outlive a restart. */
export function providerConfiguration(issuer: string, consoleUrl: string, secrets: Secrets): Configuration {
  const signingKey = createPrivateKey(secrets.tokenKey).export({ format: 'jwk' });
  // A browser shares cookies between the ports of a host, and so between two stacks.
  const cookie = (name: string) => `countersign_${name}_${new URL(issuer).port}`;
  return {
    clients: [consoleClient(consoleUrl), ...machineClients(secrets)],
    jwks: { keys: [{ ...signingKey, ...TOKEN_KEY, use: 'sig' }] },
    cookies: {
      keys: [secrets.cookieKey],
      names: { session: cookie('session'), interaction: cookie('interaction'), resume: cookie('resume') },
    },
    claims: { openid: ['sub', ROLES_CLAIM], profile: ['preferred_username'] },
    responseTypes: ['code'],
    ttl: {
      AccessToken: TOKEN_LIFETIME_S,
      ClientCredentials: TOKEN_LIFETIME_S,
      Grant: TOKEN_LIFETIME_S,
      IdToken: TOKEN_LIFETIME_S,
      Interaction: TOKEN_LIFETIME_S,
      RefreshToken: TOKEN_LIFETIME_S,
      Session: TOKEN_LIFETIME_S,
    },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        enabled: true,
        defaultResource: () => RESOURCE,
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({ audience: AUDIENCE, accessTokenFormat: 'jwt', scope: '' }),
      },
      rpInitiatedLogout: {
        enabled: true,
        logoutSource: (context, form) => void (context.body = signingOutPage(form)),
        postLogoutSuccessSource: (context) => void (context.body = signedOutPage(consoleUrl)),
      },
    },
    clientBasedCORS: (_context, origin) => origin === new URL(consoleUrl).origin,
    issueRefreshToken: (_context, client) => client.grantTypeAllowed('refresh_token'),
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, preferred_username: sub, [ROLES_CLAIM]: rolesOf(sub) }),
    }),
    extraTokenClaims: (_context, token) => ({
      [ROLES_CLAIM]: rolesOf(token.kind === 'AccessToken' ? token.accountId : String(token.clientId)),
    }),
    // The console is our own, so nobody is asked for consent.
    async loadExistingGrant({ oidc }) {
      const grant = new oidc.provider.Grant({
        accountId: oidc.session?.accountId,
        clientId: oidc.client?.clientId,
      });
      grant.addOIDCScope('openid profile offline_access');
      await grant.save();
      return grant;
    },
    renderError(context, { error, error_description }) {
      context.type = 'html';
      context.body = errorPage(error_description ?? error, consoleUrl);
    },
  };
}

/** A public client, so the provider insists on PKCE. */
function consoleClient(consoleUrl: string): ClientMetadata {
  return {
    client_id: CONSOLE_CLIENT,
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code', 'refresh_token'],
    redirect_uris: [`${consoleUrl}/`],
    post_logout_redirect_uris: [`${consoleUrl}/`],
  };
}

function machineClients(secrets: Secrets): ClientMetadata[] {
  return MACHINE_CLIENTS.map((client) => ({
    client_id: client,
    client_secret: secrets.clientSecret(client),
    grant_types: ['client_credentials'],
    response_types: [],
  }));
}
