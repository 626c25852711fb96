import { TestIssuer } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SignJWT, UnsecuredJWT } from 'jose';
import { ServiceTokens, TokenVerifier } from './index.js';

let issuer, stranger, verifier;
beforeAll(async () => {
  [issuer, stranger] = await Promise.all([TestIssuer.start(), TestIssuer.start()]);
  verifier = new TokenVerifier(issuer.settings);
});
afterAll(() => Promise.all([issuer.close(), stranger.close()]));

const claims = () => ({ iss: issuer.url, aud: 'countersign', sub: 'client', exp: Date.now() / 1000 + 60 });

test('the caller is the subject of the token, with its roles', async () => {
  expect(await verifier.authenticate(`bearer ${await issuer.token('supervisor')}`)).toMatchObject({
    subject: 'supervisor',
    roles: ['compliance', 'compliance-supervisors'],
  });
});

test.each([
  ['expired', () => issuer.token('client', { exp: 1 })],
  ['without an expiry', () => issuer.token('client', { exp: undefined })],
  ['for another audience', () => issuer.token('client', { aud: 'other' })],
  ['from another issuer', () => issuer.token('client', { iss: stranger.url })],
  ['signed with another key', () => stranger.token('client', { iss: issuer.url })],
  [
    'signed with a shared secret',
    () => new SignJWT(claims()).setProtectedHeader({ alg: 'HS256' }).sign(new Uint8Array(32)),
  ],
  ['unsigned', () => new UnsecuredJWT(claims()).encode()],
  ['with a NUL in its subject', () => issuer.token('a\0b')],
  ['that is no token', () => 'text'],
])('a token %s is refused', async (_name, token) => {
  await expect(verifier.authenticate(`Bearer ${await token()}`)).rejects.toMatchObject({
    kind: 'unauthenticated',
  });
});

test('a token that was accepted stops working when it expires', async () => {
  const header = `Bearer ${await issuer.token('client', { exp: Math.ceil(Date.now() / 1000) + 1 })}`;
  const { expiresAt } = await verifier.authenticate(header);
  await new Promise((resolve) => setTimeout(resolve, expiresAt - Date.now() + 10));
  await expect(verifier.authenticate(header)).rejects.toMatchObject({ kind: 'unauthenticated' });
});

test.each([
  ['realm_access.roles', { realm_access: { roles: ['a'] } }],
  ['https://bank.example/roles', { 'https://bank.example/roles': ['a', 7] }],
  ['scope', { scope: 'a' }],
])('roles can come from the claim %s', async (claim, extra) => {
  const custom = new TokenVerifier({ ...issuer.settings, OIDC_ROLES_CLAIM: claim });
  expect((await custom.authenticate(`Bearer ${await issuer.token('client', extra)}`)).roles).toEqual(['a']);
});

test('an issuer that is down is an outage, not a bad token', async () => {
  const gone = await TestIssuer.start();
  const token = await gone.token('client');
  await gone.close();
  await expect(new TokenVerifier(gone.settings).authenticate(`Bearer ${token}`)).rejects.toMatchObject({
    kind: 'unavailable',
  });
});

test('a service signs in once for many calls', async () => {
  const tokens = new ServiceTokens({
    ...issuer.settings,
    OIDC_CLIENT_ID: 'tasks-service',
    OIDC_CLIENT_SECRET: 'secret',
  });
  const granted = [...(await Promise.all([tokens.token(), tokens.token()])), await tokens.token()];
  expect(new Set(granted).size).toBe(1);
  expect(await verifier.authenticate(`Bearer ${granted[0]}`)).toMatchObject({
    subject: 'tasks-service',
    roles: ['seam'],
  });
});
