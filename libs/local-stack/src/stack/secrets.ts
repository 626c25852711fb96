import { createPublicKey, generateKeyPairSync, randomBytes, type KeyObject } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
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
    return this.file(`audit-${service}.pem`, () => pem(generateKeyPairSync('ed25519')));
  }

  seamSigningKeyFile(service: Service): string {
    return this.file(`seam-${service}.pem`, () => pem(generateKeyPairSync('ed25519')));
  }

  seamPublicKeyFile(service: Service): string {
    return this.file(`seam-${service}.pub.pem`, () => {
      const key = createPublicKey(readFileSync(this.seamSigningKeyFile(service)));
      return key.export({ type: 'spki', format: 'pem' }).toString();
    });
  }

  /** Makes those that several processes read, so that no two of them can make the same one differently. */
  createShared(): string[] {
    return [this.tokenKey, ...MACHINE_CLIENTS.map((client) => this.clientSecret(client))];
  }

  private read(name: string, create: () => string): string {
    return readFileSync(this.file(name, create), 'utf8').trim();
  }

  private file(name: string, create: () => string): string {
    const file = join(this.folder, name);
    if (!existsSync(file)) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.new`, create(), { mode: 0o600, flush: true });
      renameSync(`${file}.new`, file);
    }
    return file;
  }
}

const password = () => randomBytes(24).toString('hex');

const pem = ({ privateKey }: { privateKey: KeyObject }) =>
  privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
