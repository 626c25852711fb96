export { Allow, AllowSignedIn, CurrentCaller, Public } from './access.js';
export { TakesFile } from './bodies.js';
export { createHttpApp, type HttpAppOptions } from './create-http-app.js';
export { readForm } from './forms.js';
export { httpFailure, type HttpFailure } from './http-failure.js';
export { ProblemFilter } from './problem.filter.js';
export type { ApiDescription } from './openapi/document.js';
export type { RequestSchemas } from './openapi/routes.js';
