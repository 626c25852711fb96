import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Makes a certificate for localhost that is its own authority, and gives the paths of its two files. */
export function createTestCertificate(folder: string, name: string): { key: string; cert: string } {
  const [key, cert] = [join(folder, `${name}.key`), join(folder, `${name}.crt`)];
  execFileSync(
    'openssl',
    [
      ...['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert],
      ...['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'],
      // Temporal's native core refuses a server whose certificate could sign others.
      ...['-addext', 'basicConstraints=CA:FALSE'],
    ],
    { stdio: 'pipe' },
  );
  return { key, cert };
}
