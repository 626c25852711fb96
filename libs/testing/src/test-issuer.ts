import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { SignJWT, exportJWK, generateKeyPair, type GenerateKeyPairResult, type JWTPayload } from 'jose';

const ROLES: Record<string, string[]> = {
  client: ['payments'],
  'client-2': ['payments'],
  'officer-1': ['compliance'],
  'officer-2': ['compliance'],
  supervisor: ['compliance', 'compliance-supervisors'],
  lender: ['lending'],
  modeller: ['modellers'],
  'modeller-2': ['modellers'],
  operator: ['operators'],
  auditor: ['auditors'],
  'saga-worker': ['saga-workers'],
  'payments-service': ['seam', 'domains'],
  'tasks-service': ['seam'],
};

/** An issuer on loopback that signs whatever a test asks for, bad tokens included. */
export class TestIssuer {
  readonly url: string;
  /** For a `TokenVerifier`. */
  readonly settings: { OIDC_ISSUER: string; OIDC_AUDIENCE: string; OIDC_ROLES_CLAIM: string };

  private constructor(
    private readonly server: Server,
    private readonly keys: GenerateKeyPairResult,
  ) {
    this.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    this.settings = { OIDC_ISSUER: this.url, OIDC_AUDIENCE: 'countersign', OIDC_ROLES_CLAIM: 'roles' };
    server.on('request', (request, response) => {
      void this.answer(request).then((body) =>
        response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
      );
    });
  }

  static async start(): Promise<TestIssuer> {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    return new TestIssuer(server, await generateKeyPair('ES256'));
  }

  /** A demo user's name brings that user's roles; `claims` override anything. */
  token(subject: string, claims: JWTPayload = {}): Promise<string> {
    const exp = Math.floor(Date.now() / 1000) + 3600;
    return new SignJWT({
      iss: this.url,
      aud: 'countersign',
      sub: subject,
      exp,
      roles: ROLES[subject],
      ...claims,
    })
      .setProtectedHeader({ alg: 'ES256' })
      .sign(this.keys.privateKey);
  }

  async close(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async answer({ url, headers }: IncomingMessage): Promise<object> {
    if (url === '/jwks') return { keys: [await exportJWK(this.keys.publicKey)] };
    if (url !== '/token') {
      return { issuer: this.url, jwks_uri: `${this.url}/jwks`, token_endpoint: `${this.url}/token` };
    }
    const [client = ''] = atob(headers.authorization?.slice('Basic '.length) ?? '').split(':');
    return {
      access_token: await this.token(decodeURIComponent(client)),
      token_type: 'Bearer',
      expires_in: 3600,
    };
  }
}
