export { positionKeeping, positionKeepingSchema } from './position-keeping.js';
