import { createHash, randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import { freePortBase } from '../processes/ports.js';
import { portsFrom, urlsOf } from '../stack/addresses.js';
import { Secrets } from '../stack/secrets.js';
import { serveSignIn } from './server.js';
import { signToken } from './tokens.js';

let folder, server, urls, secrets, metadata;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'countersign-sign-in-'));
  const portBase = await freePortBase();
  urls = urlsOf(portsFrom(portBase), '');
  secrets = new Secrets(folder);
  // The provider warns that it keeps sessions in memory, which is meant.
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  server = await serveSignIn(folder, portBase);
  metadata = await (await fetch(`${urls.signIn}/.well-known/openid-configuration`)).json();
});

afterAll(async () => {
  server.close();
  server.closeAllConnections();
  await rm(folder, { recursive: true });
});

async function claimsOf(token) {
  const keys = createRemoteJWKSet(new URL(metadata.jwks_uri));
  return (await jwtVerify(token, keys, { issuer: urls.signIn, audience: 'countersign' })).payload;
}

const requestToken = (fields, headers) =>
  fetch(metadata.token_endpoint, { method: 'POST', headers, body: new URLSearchParams(fields) });

/** Keeps cookies, and follows redirects until it reaches a page or the console. */
class Browser {
  cookies = new Map();
  verifier = randomUUID() + randomUUID();

  async open(url, init = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(new URL(url, urls.signIn), {
      ...init,
      redirect: 'manual',
      headers: { cookie },
    });
    for (const line of response.headers.getSetCookie()) this.cookies.set(...line.split(';')[0].split('='));
    const location = response.headers.get('location');
    if (!location) return { status: response.status, html: await response.text() };
    return location.startsWith(urls.console) ? { back: new URL(location).searchParams } : this.open(location);
  }

  authorize(changes = {}) {
    const query = new URLSearchParams({
      client_id: 'console',
      response_type: 'code',
      scope: 'openid profile',
      redirect_uri: `${urls.console}/`,
      code_challenge: createHash('sha256').update(this.verifier).digest('base64url'),
      code_challenge_method: 'S256',
      ...changes,
    });
    return this.open(`${metadata.authorization_endpoint}?${query}`);
  }

  async signIn(user) {
    const { html } = await this.authorize();
    const { back } = await this.open(new RegExp(`formaction="([^"]+/${user})"`).exec(html)[1], {
      method: 'POST',
    });
    const fields = {
      grant_type: 'authorization_code',
      client_id: 'console',
      code: back.get('code'),
      code_verifier: this.verifier,
      redirect_uri: `${urls.console}/`,
    };
    return (await requestToken(fields)).json();
  }

  async signOut() {
    const query = new URLSearchParams({ client_id: 'console', post_logout_redirect_uri: `${urls.console}/` });
    const { html } = await this.open(`${metadata.end_session_endpoint}?${query}`);
    const fields = [...html.matchAll(/name="(xsrf|logout)" value="(\w+)"/g)].map(([, name, value]) => [
      name,
      value,
    ]);
    return this.open(/action="([^"]+)"/.exec(html)[1], { method: 'POST', body: new URLSearchParams(fields) });
  }
}

describe('a person', () => {
  test('signs in with one click, and gets a token with their roles and groups', async () => {
    const { access_token } = await new Browser().signIn('supervisor');
    expect(await claimsOf(access_token)).toMatchObject({
      sub: 'supervisor',
      roles: ['compliance', 'compliance-supervisors'],
    });
  });

  test('stays signed in until they sign out, and then another can sign in', async () => {
    const browser = new Browser();
    await browser.signIn('officer-1');
    expect((await browser.authorize({ prompt: 'none' })).back.has('code')).toBe(true);

    expect(await browser.signOut()).toHaveProperty('back');
    expect((await claimsOf((await browser.signIn('officer-2')).access_token)).sub).toBe('officer-2');
  });

  test('renews their token', async () => {
    const { refresh_token } = await new Browser().signIn('auditor');
    const renewed = await requestToken({ grant_type: 'refresh_token', client_id: 'console', refresh_token });
    expect(await claimsOf((await renewed.json()).access_token)).toMatchObject({
      sub: 'auditor',
      roles: ['auditors'],
    });
  });

  test("cannot sign in as a service's account", async () => {
    const browser = new Browser();
    const page = /formaction="([^"]+)\//.exec((await browser.authorize()).html)[1];
    expect((await browser.open(`${page}/payments-service`, { method: 'POST' })).html).toContain(
      'Choose a demo user',
    );
  });

  test('is told when the sign-in page has expired', async () => {
    const answer = await new Browser().open('/interaction/long-gone/officer-1', { method: 'POST' });
    expect(answer).toEqual({ status: 400, html: expect.stringContaining('has expired') });
  });
});

describe('the console', () => {
  test('must use PKCE', async () => {
    const { back } = await new Browser().authorize({ code_challenge: '', code_challenge_method: '' });
    expect(back.get('error_description')).toContain('PKCE');
  });

  test('is the only page that may call the token endpoint', async () => {
    const allowedOrigin = async (origin) => {
      const fields = { grant_type: 'refresh_token', client_id: 'console', refresh_token: 'none' };
      return (await requestToken(fields, { origin })).headers.get('access-control-allow-origin');
    };
    expect(await allowedOrigin(urls.console)).toBe(urls.console);
    expect(await allowedOrigin(urls.temporalWeb)).toBeNull();
  });
});

describe('client credentials', () => {
  const signIn = (client, secret) =>
    requestToken(
      { grant_type: 'client_credentials' },
      { authorization: `Basic ${btoa(`${client}:${secret}`)}` },
    );

  test.each([
    ['payments-service', ['seam', 'domains']],
    ['tasks-service', ['seam']],
    ['client-2', ['payments']],
    ['saga-worker', ['saga-workers']],
  ])('give %s its roles', async (client, roles) => {
    const { access_token } = await (await signIn(client, secrets.clientSecret(client))).json();
    expect(await claimsOf(access_token)).toMatchObject({ sub: client, roles });
  });

  test("are refused with another client's secret", async () => {
    expect((await signIn('payments-service', secrets.clientSecret('client'))).status).toBe(401);
  });
});

test("a token signed from the data folder is one of the provider's", async () => {
  const token = await signToken(urls.signIn, new Secrets(folder).tokenKey, 'operator');
  expect(await claimsOf(token)).toMatchObject({ sub: 'operator', roles: ['operators'] });
});
