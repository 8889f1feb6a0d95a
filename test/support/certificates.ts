import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { scratch } from './scratch.js';

/** A key and a certificate for `name`, which signs itself unless it has an `issuer`. */
export async function certificate(name: string, issuer = undefined) {
  const folder = scratch();
  const [keyFile, certFile] = [join(folder, 'key'), join(folder, 'cert')];
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes'.split(' ');
  const request = ['req', ...newKey, '-keyout', keyFile, '-subj', `/CN=${name}`];
  if (issuer) {
    const signer = ['-CA', issuer.certFile, '-CAkey', issuer.keyFile, '-set_serial', '1'];
    await execa('openssl', request).pipe('openssl', ['x509', '-req', ...signer, '-out', certFile]);
  } else {
    await execa('openssl', [...request, '-x509', '-out', certFile]);
  }
  return { keyFile, certFile, key: readFileSync(keyFile), cert: readFileSync(certFile) };
}
