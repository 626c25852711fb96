import { createHash, createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { seam } from '@countersign/contracts';
import { Unhandleable } from './message.js';

/** This side's signing key, and the other side's public keys: several of them while one is being replaced. */
export class Keyring {
  private readonly keyId: string;
  private readonly peers: Map<string, KeyObject>;

  constructor(
    private readonly signingKey: KeyObject,
    peerKeys: KeyObject[],
  ) {
    if (peerKeys.length === 0) throw new Error('The seam needs at least one public key of the other side.');
    const other = [signingKey, ...peerKeys].find((key) => key.asymmetricKeyType !== 'ed25519');
    if (other)
      throw new Error(`The seam's keys must be Ed25519, but one is ${other.asymmetricKeyType ?? 'secret'}.`);
    this.keyId = idOf(createPublicKey(signingKey));
    this.peers = new Map(peerKeys.map((key) => [idOf(key), key]));
    if (this.peers.has(this.keyId)) throw new Error('Each side of the seam needs a signing key of its own.');
  }

  static fromFiles(signingKeyFile: string, peerKeysFile: string): Keyring {
    const blocks = readFileSync(peerKeysFile, 'utf8').match(
      /-----BEGIN PUBLIC KEY-----[^-]+-----END PUBLIC KEY-----/g,
    );
    return new Keyring(
      createPrivateKey(readFileSync(signingKeyFile)),
      (blocks ?? []).map((pem) => createPublicKey(pem)),
    );
  }

  seal(envelope: Uint8Array): Uint8Array {
    const signature = sign(null, envelope, this.signingKey);
    return seam.SignedEnvelope.encode({ envelope, keyId: this.keyId, signature }).finish();
  }

  /** Throws `Unhandleable` unless the other side signed it. */
  verify({ envelope, keyId, signature }: seam.SignedEnvelope): void {
    if (signature.length === 0) throw new Unhandleable('The message is not signed.');
    const key = this.peers.get(keyId);
    if (!key)
      throw new Unhandleable('The message is signed with a key that is not among those of the other side.');
    if (!verify(null, envelope, key, signature))
      throw new Unhandleable('The signature does not match the message.');
  }
}

function idOf(publicKey: KeyObject): string {
  return createHash('sha256')
    .update(publicKey.export({ type: 'spki', format: 'der' }))
    .digest('base64url');
}
