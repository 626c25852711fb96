import { readFileSync } from 'node:fs';
import { ChannelCredentials, ServerCredentials } from '@grpc/grpc-js';
import { z } from 'zod';

/** With a certificate a service serves TLS; with any of the three files, it also calls its peers by TLS. */
export const tlsSettings = {
  GRPC_TLS_CERT_FILE: z.string().optional(),
  GRPC_TLS_KEY_FILE: z.string().optional(),
  /** The authority of peers' certificates; the system's authorities by default. */
  GRPC_TLS_CA_FILE: z.string().optional(),
  /** Callers must show a certificate from that authority, as well as a token. */
  GRPC_TLS_MUTUAL: z.stringbool().optional(),
};

export type TlsSettings = z.output<z.ZodObject<typeof tlsSettings>>;

export function serverCredentials(settings: TlsSettings): ServerCredentials {
  const { authority, key, certificate } = readFiles(settings);
  const mutual = settings.GRPC_TLS_MUTUAL ?? false;
  if (!authority && !key && !certificate && !mutual) return ServerCredentials.createInsecure();
  if (!key || !certificate) {
    throw new Error(
      'Serving TLS needs both COUNTERSIGN_GRPC_TLS_CERT_FILE and COUNTERSIGN_GRPC_TLS_KEY_FILE.',
    );
  }
  if (mutual && !authority) throw new Error('Mutual TLS needs COUNTERSIGN_GRPC_TLS_CA_FILE.');
  return ServerCredentials.createSsl(authority, [{ private_key: key, cert_chain: certificate }], mutual);
}

export function channelCredentials(settings: TlsSettings): ChannelCredentials {
  const { authority, key, certificate } = readFiles(settings);
  if (!authority && !key && !certificate) return ChannelCredentials.createInsecure();
  return ChannelCredentials.createSsl(authority, key, certificate);
}

function readFiles(settings: TlsSettings): Record<'authority' | 'key' | 'certificate', Buffer | null> {
  const read = (file: string | undefined) => (file === undefined ? null : readFileSync(file));
  return {
    authority: read(settings.GRPC_TLS_CA_FILE),
    key: read(settings.GRPC_TLS_KEY_FILE),
    certificate: read(settings.GRPC_TLS_CERT_FILE),
  };
}
