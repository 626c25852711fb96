import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@countersign/runtime/light';
import { DEMO_MODEL_GRANTS } from '../demo/accounts.js';
import { LOOPBACK } from '../processes/ports.js';
import type { Launch } from '../processes/supervised-process.js';
import { cacheFolder } from '../programs/cache.js';
import { AUDIENCE, CONSOLE_CLIENT, ROLES_CLAIM } from '../sign-in/users.js';
import type { Service } from '../stack/secrets.js';
import { NODE_FLAGS, TASKS_NODE_FLAGS } from './node-flags.js';
import { probeHttp, type Part, type Site } from './part.js';

export const signIn: Part = {
  title: 'The sign-in provider',
  logName: 'sign-in',
  listeners: ['signIn'],
  prepare: (site) =>
    launchBundle(site, 'sign-in.js', `${site.urls.signIn}/.well-known/openid-configuration`, {
      COUNTERSIGN_DATA: site.folder,
      COUNTERSIGN_PORT_BASE: String(site.portBase),
    }),
};

export const tasks: Part = {
  title: 'The task service',
  logName: 'tasks',
  listeners: ['tasks', 'tasksGrpc'],
  after: ['postgres', 'kafka'],
  prepare: (site) => launchService(site, 'tasks'),
};

export const payments: Part = {
  title: 'The payment service',
  logName: 'payments',
  listeners: ['payments', 'paymentsGrpc'],
  after: ['postgres', 'temporal', 'kafka'],
  prepare: (site) => launchService(site, 'payments'),
};

/** The variables that wire a service into its stack. They win over the caller's, which set everything else. */
export function serviceEnvironment(site: Site, service: Service): Record<string, string> {
  const { ports, urls, secrets, seam } = site;
  const given = { ...process.env, ...site.env };
  const peer = service === 'payments' ? 'tasks' : 'payments';
  const settings = {
    DATABASE_URL: urls.postgres,
    HOST: LOOPBACK,
    HTTP_PORT: String(ports[service]),
    GRPC_PORT: String(ports[`${service}Grpc`]),
    OIDC_ISSUER: urls.signIn,
    OIDC_AUDIENCE: AUDIENCE,
    OIDC_ROLES_CLAIM: ROLES_CLAIM,
    OIDC_CLIENT_ID: `${service}-service`,
    OIDC_CLIENT_SECRET: secrets.clientSecret(`${service}-service`),
    AUDIT_KEYS_FILE: secrets.auditKeysFile(service),
    SEAM_TRANSPORT: seam,
    SEAM_PEER: urls[`${peer}Grpc`],
    SEAM_SIGNING_KEY_FILE: secrets.seamSigningKeyFile(service),
    SEAM_PEER_KEYS_FILE: secrets.seamPublicKeyFile(peer),
    ...(seam === 'kafka' && { KAFKA_BROKERS: urls.kafka }),
    TEMPORAL_WEB_URL: urls.temporalWeb,
    ...(service === 'payments'
      ? {
          TEMPORAL_ADDRESS: urls.temporal,
          TEMPORAL_NAMESPACE: 'default',
          CONSOLE_URL: urls.console,
          REQUIRED_WATCHLISTS: given.COUNTERSIGN_REQUIRED_WATCHLISTS ?? 'none',
          MODEL_GRANTS: given.COUNTERSIGN_MODEL_GRANTS ?? JSON.stringify(DEMO_MODEL_GRANTS),
        }
      : { CONSOLE_CLIENT_ID: CONSOLE_CLIENT, PAYMENTS_URL: urls.payments }),
  };
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [`COUNTERSIGN_${name}`, value]));
}

function launchService(site: Site, service: Service): Launch {
  return launchBundle(
    site,
    `${service}.js`,
    `${site.urls[service]}/health/ready`,
    serviceEnvironment(site, service),
    service === 'tasks' ? TASKS_NODE_FLAGS : [],
  );
}

function launchBundle(
  site: Site,
  name: string,
  readyUrl: string,
  env: NodeJS.ProcessEnv,
  nodeFlags: string[] = [],
): Launch {
  const bundle = join(packageRoot(), 'dist', name);
  if (!existsSync(bundle)) throw new Error(`${bundle} is missing. Run "npm run build".`);
  return {
    command: process.execPath,
    args: [...NODE_FLAGS, ...nodeFlags, bundle],
    options: {
      env: { NODE_COMPILE_CACHE: `${cacheFolder()}-compiled`, ...process.env, ...site.env, ...env },
    },
    stopSignal: 'SIGTERM',
    probe: () => probeHttp(readyUrl),
  };
}
