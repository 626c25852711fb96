export { screening, screeningSchema } from './screening.js';
