export { Feel, FeelTests } from './feel.js';
export { equal } from './operators.js';
export { total } from './functions.js';
export { Scope } from './scope.js';
export { FeelError, Lambda, asType, isContext, toJson, type Context, type Value } from './values.js';
