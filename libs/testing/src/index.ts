export { eventually } from './eventually.js';
export { createTestCertificate } from './test-certificate.js';
export { createTestDatabase, type TestDatabase } from './test-database.js';
export { TestIssuer } from './test-issuer.js';
export { testServer } from './test-server.js';
