import { createPublicKey, generateKeyPairSync, randomBytes, type KeyObject } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MACHINE_CLIENTS, type MachineClient } from '../sign-in/users.js';

export type Service = 'payments' | 'tasks';

/** A stack's passwords and keys, one to a file. Each is made on first use and then kept. */
export class Secrets {
  private readonly folder: string;

  constructor(dataFolder: string) {
    this.folder = join(dataFolder, 'secrets');
  }

  get postgresPassword(): string {
    return this.read('postgres-password', password);
  }

  get kafkaPassword(): string {
    return this.read('kafka-password', password);
  }

  get cookieKey(): string {
    return this.read('cookie-key', password);
  }

  /** The RSA key that signs tokens, in PEM. */
  get tokenKey(): string {
    return this.read('token-key.pem', () => pem(generateKeyPairSync('rsa', { modulusLength: 2048 })));
  }

  clientSecret(client: MachineClient): string {
    return this.read(`${client}.secret`, password);
  }

  auditKeysFile(service: Service): string {
    return this.file(`audit-${service}.pem`, ed25519);
  }

  seamSigningKeyFile(service: Service): string {
    return this.file(`seam-${service}.pem`, ed25519);
  }

  seamPublicKeyFile(service: Service): string {
    return this.file(`seam-${service}.pub.pem`, () => publicHalfOf(this.seamSigningKeyFile(service)));
  }

  /** Makes those that several processes read, so that no two of them can make the same one differently. */
  createShared(): string[] {
    return [this.tokenKey, ...MACHINE_CLIENTS.map((client) => this.clientSecret(client))];
  }

  private read(name: string, create: () => string): string {
    return readFileSync(this.file(name, create), 'utf8').trim();
  }

  private file(name: string, create: () => string): string {
    return kept(join(this.folder, name), create);
  }
}

/** For a deployment: a folder for each service, with all that it needs and nothing private of the other's. */
export function createServiceKeys(folder: string): Record<Service, Record<string, string>> {
  const signingKey = (service: Service) => kept(join(folder, service, 'seam.pem'), ed25519);
  const settingsOf = (service: Service, peer: Service) => ({
    COUNTERSIGN_SEAM_SIGNING_KEY_FILE: signingKey(service),
    COUNTERSIGN_SEAM_PEER_KEYS_FILE: kept(join(folder, service, 'peer.pub.pem'), () =>
      publicHalfOf(signingKey(peer)),
    ),
    COUNTERSIGN_AUDIT_KEYS_FILE: kept(join(folder, service, 'audit.pem'), ed25519),
  });
  return { payments: settingsOf('payments', 'tasks'), tasks: settingsOf('tasks', 'payments') };
}

function kept(file: string, create: () => string): string {
  if (!existsSync(file)) {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.new`, create(), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return file;
}

const ed25519 = () => pem(generateKeyPairSync('ed25519'));

const publicHalfOf = (file: string) =>
  createPublicKey(readFileSync(file)).export({ type: 'spki', format: 'pem' });

const password = () => randomBytes(24).toString('hex');

const pem = ({ privateKey }: { privateKey: KeyObject }) =>
  privateKey.export({ type: 'pkcs8', format: 'pem' });
