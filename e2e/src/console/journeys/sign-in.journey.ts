import { ServiceProcess } from '@countersign/harness';
import { freePortBase } from '@countersign/local-stack';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { STRANGER, startOtherProvider } from '../testing/other-provider.js';

export default function signIn(desk) {
  let provider, database, service;

  beforeAll(async () => {
    const { secrets, urls } = desk.stack.access;
    const port = await freePortBase();
    provider = await startOtherProvider(`http://127.0.0.1:${port}`);
    database = await createTestDatabase();
    const settings = {
      ...provider.settings,
      DATABASE_URL: database.url,
      HTTP_PORT: String(port),
      GRPC_PORT: '0',
      OIDC_CLIENT_ID: 'unused',
      OIDC_CLIENT_SECRET: 'unused',
      AUDIT_KEYS_FILE: secrets.auditKeysFile('tasks'),
      SEAM_PEER: urls.paymentsGrpc,
      SEAM_SIGNING_KEY_FILE: secrets.seamSigningKeyFile('tasks'),
      SEAM_PEER_KEYS_FILE: secrets.seamPublicKeyFile('payments'),
      PAYMENTS_URL: urls.payments,
    };
    const env = Object.entries(settings).map(([name, value]) => [`COUNTERSIGN_${name}`, value]);
    service = new ServiceProcess('tasks', Object.fromEntries(env));
    await service.start('live');
  });

  afterAll(async () => {
    await service?.stop();
    await database?.drop();
    provider?.close();
  });

  test('a provider whose endpoints are on another origin signs in, renews and signs out', async () => {
    const tab = await desk.open(undefined, '/team', service.url);
    await tab.button('Sign in').click();
    await tab.row(STRANGER.name).waitFor();

    await tab.alterTokens({ expires_at: 1 });
    await tab.goTo('Inbox');
    await tab.page.getByText('Nothing is waiting for you').waitFor();
    expect(provider.seen).toEqual({ logins: 1, grants: ['authorization_code', 'refresh_token'], revoked: 0 });

    await tab.button(`Signed in as ${STRANGER.name}`).click();
    const redirected = tab.page.waitForEvent('load');
    await tab.page.getByRole('menuitem', { name: 'Sign out' }).click();
    await redirected;
    expect(provider.seen).toMatchObject({ logins: 2, revoked: 1 });
  });
}
