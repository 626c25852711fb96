import { once } from 'node:events';
import type { Server } from 'node:http';
import Provider, { errors } from 'oidc-provider';
import { LOOPBACK } from '../processes/ports.js';
import { httpUrl, portsFrom } from '../stack/addresses.js';
import { Secrets } from '../stack/secrets.js';
import { providerConfiguration } from './configuration.js';
import { errorPage, userChoicePage } from './pages.js';
import { isDemoUser } from './users.js';

const INTERACTION = /^\/interaction\/[\w-]+(?:\/(?<user>[\w-]+))?$/;

/** Serves the OpenID Connect provider of the stack in `folder`. It asks for no password: it is for demo users only. */
export async function serveSignIn(folder: string, portBase: number): Promise<Server> {
  const ports = portsFrom(portBase);
  const [issuer, consoleUrl] = [httpUrl(ports.signIn), httpUrl(ports.tasks)];
  const provider = new Provider(issuer, providerConfiguration(issuer, consoleUrl, new Secrets(folder)));
  provider.on('server_error', (_context, error) => console.error(error));

  provider.use(async (context, next) => {
    const route = INTERACTION.exec(context.path);
    // Refusing other host names keeps a web page from reaching us under one that it has pointed at loopback.
    if (context.host !== new URL(issuer).host) context.redirect(`${issuer}${context.url}`);
    else if (context.path === '/') context.redirect(consoleUrl);
    else if (!route) await next();
    else {
      try {
        const { uid, prompt } = await provider.interactionDetails(context.req, context.res);
        const accountId = route.groups?.user ?? '';
        const finish = async (result: Parameters<Provider['interactionResult']>[2]) => {
          context.status = 303;
          context.redirect(await provider.interactionResult(context.req, context.res, result));
        };
        if (prompt.name === 'consent') await finish({ consent: {} });
        else if (context.method === 'POST' && isDemoUser(accountId)) await finish({ login: { accountId } });
        else context.body = userChoicePage(`/interaction/${uid}`);
      } catch (error) {
        if (!(error instanceof errors.SessionNotFound)) throw error;
        context.status = 400;
        context.body = errorPage('This sign-in page has expired.', consoleUrl);
      }
    }
  });

  const server = provider.listen(ports.signIn, LOOPBACK);
  await once(server, 'listening');
  return server;
}
