export { connect } from './client.js';
export { RpcServer, type Handlers, type Interceptor } from './server.js';
export { tlsSettings, type TlsSettings } from './tls.js';
