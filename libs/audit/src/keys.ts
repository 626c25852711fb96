import {
  createHmac,
  createPrivateKey,
  createPublicKey,
  createSecretKey,
  generateKeyPairSync,
  hkdfSync,
  sign,
  verify,
  type KeyObject,
} from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';

export const auditSettings = {
  /** Ed25519 private keys in PEM: the one in use, and then any that it has replaced. */
  AUDIT_KEYS_FILE: z.string(),
};

/**
 * What somebody with the database alone does not have. A checkpoint is signed, so that anybody can check it. An entry
 * gets a tag, which costs far less than a signature, so that none can be added or rewritten before its checkpoint.
 */
export class AuditKeys {
  readonly publicKeys: string[];
  private readonly secrets: [KeyObject, ...KeyObject[]];

  static fromFile(file: string): AuditKeys {
    const blocks = readFileSync(file, 'utf8').match(
      /-----BEGIN PRIVATE KEY-----[^-]+-----END PRIVATE KEY-----/g,
    );
    const [current, ...retired] = (blocks ?? []).map((pem) => createPrivateKey(pem));
    if (!current)
      throw new Error(`${file} holds no private key in PEM. The audit trail needs an Ed25519 key.`);
    return new AuditKeys([current, ...retired]);
  }

  /** For a trail that need not outlive its process. */
  static generate(): AuditKeys {
    return new AuditKeys([generateKeyPairSync('ed25519').privateKey]);
  }

  constructor(private readonly keys: [KeyObject, ...KeyObject[]]) {
    const other = keys.find((key) => key.asymmetricKeyType !== 'ed25519');
    if (other)
      throw new Error(`The audit keys must be Ed25519, but one is ${other.asymmetricKeyType ?? 'secret'}.`);
    this.publicKeys = keys.map((key) => createPublicKey(key).export({ type: 'spki', format: 'pem' }));
    this.secrets = [secretOf(keys[0]), ...keys.slice(1).map(secretOf)];
  }

  tag(hash: Buffer): bigint {
    return tagWith(this.secrets[0], hash);
  }

  hasTagged(hash: Buffer, tag: bigint): boolean {
    return this.secrets.some((secret) => tagWith(secret, hash) === tag);
  }

  sign(statement: string): Buffer {
    return sign(null, Buffer.from(statement), this.keys[0]);
  }

  hasSigned(statement: string, signature: Buffer): boolean {
    return this.keys.some((key) => verify(null, Buffer.from(statement), key, signature));
  }
}

function secretOf(key: KeyObject): KeyObject {
  const material = key.export({ type: 'pkcs8', format: 'der' });
  return createSecretKey(Buffer.from(hkdfSync('sha256', material, '', 'countersign audit tag', 32)));
}

/** 64 bits are enough, since a guess can be tried only by leaving it for the next verification to find. */
function tagWith(secret: KeyObject, hash: Buffer): bigint {
  return createHmac('sha256', secret).update(hash).digest().readBigInt64BE();
}
