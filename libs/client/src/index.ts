export { CountersignClient, type ClientOptions } from './client.js';
export { ApiError, Http, path, type TokenProvider } from './http.js';
export type * from './payment-files.js';
export type * from './payment-types.js';
export type * from './process-types.js';
export type * from './account-types.js';
export type * from './enquiry-types.js';
export type * from './follow-up-types.js';
